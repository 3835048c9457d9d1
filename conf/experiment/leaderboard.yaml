_about_: Every method on every simulator and condition; error rates first, then power, then time.
methods: [synergy, omnibus, fisher_z, corscor_gap, corscor_onoff, logistic_gap, logistic_onoff, qda_pairs,
          qda_block, tsp, entropy, ecf, hotelling, bicor, partial_correlation, binned_information,
          nstat, rewiring, connectivity, wilcoxon]
data: null  # an expression matrix of 80 samples or more adds a condition: planting into it

# Where the best method other than our own has power 0.8 on clean data (benchmarks/studies/omnibus_power.py
# and leaderboard_effects.py). A needle must beat thousands of pairs, so it gets twice that, or at most 1.
effects: {gap: 0.17, substitution: 0.17, onoff: 0.37, linear: 0.143, xor: 0.41, circular: 0.49, vshape: 0.525,
          simu1: 0.25, simu2: 0.21, simu3: 0.28, hub_loss: 0.54}
needle_effects: {gap: 0.34, substitution: 0.34, onoff: 0.74, linear: 0.286, xor: 0.82, circular: 0.98, vshape: 1.0}
changed: {simu1: 30, simu2: 30, simu3: 60, hub_loss: 10}

# The analysis knows each grid by its name.
grids:
  - name: no signal
    simulator: &no_signal {name: onoff, effect: 0, mode: all, genes: 40}
    sweep:
      simulator:
        - &clean {}
        - &tails {heavy_tails: 5}
        - &outliers {outliers: 2}
        - &background {background: 0.3}
        - &counts {counts: 200}
        - &batch {batch_shift: 1, batch_correlation: 0.3}
        - &real {plant_into: "${data}"}
    permutations: 39  # resolves both FDR 0.05 and one false gene in 40
    replicates: 100
  - name: no signal
    simulator: {<<: [*no_signal, *batch]}
    strata: true
    seed: 1  # keeps it from being ranked against the unadjusted one; seeds pool only if tested alike
    permutations: 39
    replicates: 100

  - name: patterns
    simulator: {effect: "${effects.${simulator.name}}"}
    sweep: &every_pattern_and_condition
      simulator: [*clean, *tails, *outliers, *background, *counts, *batch, *real]
      simulator.name: &patterns [gap, substitution, onoff, linear, xor, circular, vshape]
    replicates: 30
  - name: margins
    simulator: {effect: "${effects.${simulator.name}}", "null": margins}
    sweep: {simulator.name: *patterns}
    replicates: 30
  - name: decoys
    simulator: {name: onoff, effect: "${effects.onoff}", decoys: 100}  # its null pairs are independent genes
    replicates: 30
  - name: needles
    simulator: {effect: "${needle_effects.${simulator.name}}", mode: all, genes: 100, planted: 4}
    sweep: *every_pattern_and_condition
    replicates: 20

  - &modules
    name: modules
    simulator: &module {effect: "${effects.${simulator.name}}", changed: "${changed.${simulator.name}}", genes: 200}
    sweep:
      simulator: [*clean, *tails, *outliers, *background, *counts, *batch]
      simulator.name: &module_names [simu1, simu2, simu3, hub_loss]
    permutations: {pair: 0, gene: 999}
    replicates: 20
  - <<: *modules
    sweep: {simulator: [{name: simu3, base: "${data}"}]}
  - <<: *modules
    sweep: {simulator: [*batch], simulator.name: *module_names}
    methods: [nstat, rewiring, wilcoxon]
    strata: true
    seed: 1

  - name: time
    simulator: {name: onoff, mode: all, genes: 1000, n0: 40, n1: 40}
    replicates: 5

analyses:
  leaderboard: {_target_: jdebench.experiments.leaderboard.analysis.leaderboard}
