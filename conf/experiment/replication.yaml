_about_: How often each method's best pairs replicate in halves of a real cohort, or in a second (data=PATH samples=PATH).
simulator: null
data: ???
samples: null
second_data: null  # another cohort with the same class names, in place of halves
second_samples: null
class_column: null
contrast: null  # the two classes, as in [HYPERDIP,TEL-AML1]
transform: auto
second_transform: null  # by default, transform
standardize: null  # arrays or none; by default as jdebench scan decides
min_count: null
unit_column: null  # such as the patient, whose samples stay in one half; none says that samples are independent
strata_column: null  # such as the batch, which both halves share and permutations keep
top: 100  # best pairs of each method
replicates: 10  # splits into halves, or draws of the jackknife
permutations: 99  # for each pair's test in the other samples
methods: [synergy, synergy_raw, omnibus, fisher_z, corscor_gap, corscor_onoff, entropy, ecf, hotelling, tsp,
          bicor, partial_correlation, binned_information]
params:
  synergy_raw: {_method_: synergy, robust: false}
analyses:
  replication:
    _target_: jdebench.experiments.replication.analysis.analyse
    data: ${data}
    samples: ${samples}
    second_data: ${second_data}
    second_samples: ${second_samples}
    class_column: ${class_column}
    contrast: ${contrast}
    transform: ${transform}
    second_transform: ${second_transform}
    standardize: ${standardize}
    min_count: ${min_count}
    unit_column: ${unit_column}
    strata_column: ${strata_column}
    top: ${top}
