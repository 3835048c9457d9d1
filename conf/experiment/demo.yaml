_about_: The three papers' methods beside ours, on the papers' simulators, on one screen.
methods: [corscor_gap, corscor_onoff, logistic_gap, logistic_onoff, qda_pairs, synergy]
replicates: 10
grids:
  - {name: gap, simulator: gap, sweep: {simulator.effect: [0, 0.1, 0.2, 0.3, 0.4]}}
  - {name: onoff, simulator: onoff, sweep: {simulator.effect: [0, 0.15, 0.3, 0.45, 0.6]}}
  - name: regions
    sweep:
      simulator: [xor, circular]
      simulator.effect: [0, 0.2, 0.4, 0.6, 0.8]
  - name: module
    simulator: simu1
    methods: [nstat, synergy, rewiring]
    sweep: {simulator.effect: [0, 0.05, 0.1, 0.15, 0.2]}
analyses:
  overview:
    _target_: jdebench.experiments.demo.power_and_time
    sources:
      corscor_gap: Dettling 2005
      corscor_onoff: Dettling 2005
      logistic_gap: Dettling 2005
      logistic_onoff: Dettling 2005
      qda_pairs: Arevalillo 2011
      nstat: Hu 2009
      synergy: ours (default)
      rewiring: ours
    patterns:
      gap: the difference of two correlated genes tells the class
      onoff: a pair's correlation changes sign between the classes
      xor: the classes take opposite quadrants of a pair's plane
      circular: one class lies inside a circle, the other outside
      simu1: a module of genes becomes correlated in one class
    next_steps: >-
      Power curves are in figures/power_by_effect_*.png, and ROC curves in figures/roc_*.png. To try a scan
      of an expression matrix, run `jdebench example`. docs/start.md explains both.
report:
  metric: power
