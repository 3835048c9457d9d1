_about_: True and false selections of rewiring in 100 replicates, and of nstat in the first 20.
simulator: simu1
methods: [rewiring]
replicates: 100
permutations: auto
seed: 1
grids:
  - sweep: &scenarios
      simulator:
        - {name: simu1, effect: 0.2}
        - {name: simu2, effect: 0.1}
        - {name: simu2, effect: 0.2}
        - {name: hub_loss}
  - {sweep: *scenarios, methods: [nstat], replicates: 20}
  - sweep:
      simulator:
        - {name: simu1, effect: 0.4}
        - {name: simu2, effect: 0.4}
        - {name: simu2, effect: 0.2, decoys: 50}
