_about_: Which method discovers planted pairs among all pairs, and how many of its discoveries are false.
methods: [synergy, synergy_raw, omnibus, fisher_z, fisher_z_robust, corscor_gap, corscor_onoff, entropy, ecf,
          hotelling, tsp, bicor, partial_correlation, binned_information]
params:
  synergy_raw: {_method_: synergy, robust: false}
  fisher_z_robust: {_method_: fisher_z, robust: true}
# A permutation of these costs 20 to 100 times as much. They get fewer data sets, and only the patterns that suit them.
expensive: {gap: &shift [qda_pairs, logistic_gap], linear: *shift, onoff: &interaction [qda_pairs, logistic_onoff],
            xor: *interaction, circular: [qda_pairs], vshape: [qda_pairs]}

# Each of these four is one path or a list. Matrices need 80 samples, and 200 usable genes more than are scanned.
# Give matrices different file names: seeds follow the name, so namesakes get the same planted pairs.
data: null  # matrices to plant into
small_data: null  # the same, with small_genes genes
recorded: null  # folders, each with expression.tsv.gz, samples.tsv and true_pairs.tsv
replication: null  # folders that experiment=replication wrote
small_genes: 400

# Where the best method that is not our own finds about 70% (benchmarks/studies/leaderboard_effects.py).
effects: {gap: 0.27, linear: 0.28, onoff: 0.55, xor: 0.71, circular: 0.8, vshape: 0.96,
          simu1: 0.25, simu2: 0.22, simu3: 0.19, hub_loss: 0.52}
changed: {simu1: 30, simu2: 30, simu3: 60, hub_loss: 10}

permutations: 39  # resolves both FDR 0.05 and one false gene in 40

# The analysis knows each grid by its name.
grids:
  - &no_signal
    name: no signal
    methods: [synergy, synergy_raw, omnibus, fisher_z, fisher_z_robust, corscor_gap, corscor_onoff, entropy, ecf,
              hotelling, tsp, bicor, partial_correlation, binned_information, qda_pairs, qda_block, logistic_gap,
              logistic_onoff, rewiring, nstat, connectivity, wilcoxon]
    simulator: {name: onoff, effect: 0, mode: all, genes: 40}
    sweep:
      simulator: [{}, {heavy_tails: 5}, {outliers: 2}, {background: 0.3}, {counts: 200},
                  &batch {batch_shift: 1, batch_correlation: 0.3}]
    replicates: 30
  - <<: *no_signal
    sweep: {simulator: [*batch]}
    strata: true
    seed: 1  # keeps it from being ranked against the unadjusted one; seeds pool only if tested alike
  - <<: *no_signal
    sweep: {simulator.plant_into: "${data}"}
  - <<: *no_signal
    sweep: {simulator.plant_max_tied: [0.3], simulator.plant_into: "${small_data}"}

  - &normal
    name: planted
    simulator: {effect: "${effects.${simulator.name}}", mode: all, genes: 1000, planted: 10, n0: 40, n1: 40}
    sweep: {simulator.name: [gap, linear, onoff, xor, circular, vshape]}
    replicates: 8
  - &distorted
    <<: *normal
    sweep: {simulator: [{outliers: 2}, {decoys: 10}], simulator.name: &two [gap, onoff]}
    replicates: 5
  - &real
    <<: *distorted
    sweep: {simulator.plant_into: "${data}", simulator.name: *two}
  - &small
    <<: *distorted
    sweep: {simulator: [{genes: "${small_genes}", plant_max_tied: 0.3}], simulator.plant_into: "${small_data}",
            simulator.name: *two}
  - {<<: *normal, methods: &expensive "${expensive.${simulator.name}}", replicates: 4}
  - {<<: *distorted, methods: *expensive, replicates: 2}
  - {<<: *real, methods: *expensive, replicates: 2}
  - {<<: *small, methods: *expensive, replicates: 2}

  - &modules
    name: genes
    methods: [rewiring, nstat, connectivity, wilcoxon, synergy, fisher_z]
    simulator: {effect: "${effects.${simulator.name}}", changed: "${changed.${simulator.name}}", genes: 200}
    sweep: {simulator.name: [simu1, simu2, simu3, hub_loss]}
    permutations: {pair: 0, gene: 399}
    replicates: 10
  - <<: *modules
    simulator: {name: network, genes: 200}
    sweep: {simulator: [{change: rewire, edges: 10}, {change: knockdown}]}

  - name: recorded
    methods: [synergy, synergy_raw, omnibus, fisher_z, fisher_z_robust, corscor_gap, corscor_onoff, entropy, ecf,
              hotelling, tsp, bicor, partial_correlation, binned_information, qda_pairs, logistic_gap, logistic_onoff]
    simulator: {name: recorded, data: "${folder}/expression.tsv.gz", samples: "${folder}/samples.tsv",
                true_pairs: "${folder}/true_pairs.tsv"}
    sweep: {folder: "${recorded}"}
    permutations: auto
    fdr: 0.1  # as in the published comparison on the dcanr sets
    replicates: 1

analyses:
  leaderboard:
    _target_: jdebench.experiments.leaderboard.analysis.leaderboard
    replication: ${replication}
