_about_: Hu et al. 2009, Table 5, a module planted in a real matrix (data=PATH samples=PATH).
defaults: [_hu2009, _self_]
data: ???
samples: null
contrast: null  # the two classes to pool, as in [HYPERDIP,TEL-AML1]; all samples if not given
transform: auto
simulator:
  name: simu3
  base: ${data}
  base_samples: ${samples}
  base_classes: ${contrast}
  base_transform: ${transform}
replicates: 10
methods: [nstat_groups, wilcoxon]
analyses:
  table_5:
    _target_: jdebench.papers.published.against_study
    title: Table 5
    text: >-
      The paper planted its module in a matrix of 7,084 genes and 79 + 79 samples that we could not obtain.
      On any other matrix, a difference may come from the data.
    common: {simulator: simu3, replicates: 10, label: "{method} {metric}"}
    values:
      - {method: nstat_groups, metric: [true_positives, false_positives], value: [270.6, 0], sd: [11.09, 0]}
      - {method: wilcoxon, metric: [true_positives, false_positives], value: [0, 0.2], sd: [0, 0.6]}
