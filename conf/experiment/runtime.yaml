_about_: Time and peak memory against genes and samples, with fitted growth exponents.
simulator: null
methods: [corscor_gap, corscor_onoff, logistic_gap, logistic_onoff, qda_pairs, qda_block, tsp, synergy,
          fisher_z, entropy, ecf, hotelling, omnibus, bicor, partial_correlation, binned_information,
          nstat, rewiring, connectivity, wilcoxon]
replicates: 3  # timings of each size
threads: 1
analyses:
  growth:
    _target_: jdebench.experiments.runtime.growth.growth
    genes: [500, 1000, 2000, 4000, 8000, 16000]
    at_samples: 80
    samples: [40, 80, 160, 320, 640]
    at_genes: 1000
    top: 1000  # pairs that a pair method keeps
    max_seconds: 2.0  # skip a size at which one run could take longer
