_about_: Every simulator with every method, at small sizes.
methods: [corscor_gap, corscor_onoff, logistic_gap, logistic_onoff, qda_pairs, qda_block, tsp, synergy,
          fisher_z, entropy, ecf, hotelling, omnibus, bicor, partial_correlation, binned_information,
          nstat, rewiring, connectivity, wilcoxon]
replicates: 20
simulator: {genes: 200}
grids:
  # Mode all, since a search cannot score a list of pairs.
  - name: pair patterns
    simulator: {mode: all, planted: 10}
    sweep:
      simulator: [gap, substitution, onoff, linear, xor, circular, vshape]
  - name: modules
    simulator: {changed: 40}
    permutations: {gene: 199}  # the fewest that can select one of 200 genes
    sweep:
      simulator: [simu1, simu2, simu3, {name: hub_loss, changed: 10}]
  # Smaller, since each replicate also scores 20 networks at effect 0.
  - name: network
    simulator: {name: network, genes: 40, edges: 6, n0: 40, n1: 40}
    replicates: 5
