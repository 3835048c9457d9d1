_about_: Arevalillo and Navarro 2011, Figure 8, and block search against exhaustive search.
simulator: {name: linear, mode: all}
sweep:
  simulator: &patterns [linear, xor, circular, vshape]
methods: [qda_pairs, qda_block]
params:
  qda_block_first: {_method_: qda_block, keep: 1}  # Figure 8 looks into the best pair of blocks alone
grids:
  - {name: small, simulator: {genes: 200}, methods: [qda_pairs, qda_block, qda_block_first], replicates: 100}
  - {name: large, simulator: {genes: 2000}, replicates: 20}
analyses:
  recovery:
    _target_: jdebench.papers.arevalillo2011.search.recovery
  figure_8:
    _target_: jdebench.papers.arevalillo2011.search.first_matching
    search: qda_block
    patterns: *patterns
    genes: 200
  published:
    _target_: jdebench.papers.published.against_study
    title: Figure 8 against the paper
    text: >-
      The paper shows one data set of 200 genes for each pattern, and names the linear, xor and circular pairs
      as found inside the best pair of blocks. We read that as a claim that this is the usual outcome.
    claims:
      # One pair of blocks holds 45 pairs, so to be among the best 100 is to be inside it.
      - says: "{simulator}: share of data sets with the pair in the best pair of blocks"
        simulator: [linear, xor, circular]
        genes: 200
        method: qda_block_first
        metric: recall_at_100
        at_least: 0.5
