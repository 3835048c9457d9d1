_about_: Hu et al. 2009, Table 6, Figure 1 and a selected gene's changed partners (data=PATH samples=PATH).
defaults: [_hu2009, _self_]
simulator: null
data: ???
samples: null
class_column: null
contrast: null  # the two classes, as in [HYPERDIP,TEL-AML1]
transform: auto
gene: null  # whose partners to list; by default the strongest that is differentially correlated only
methods: [nstat_resamples]
analyses:
  data:
    _target_: jdebench.papers.hu2009.data.analyse
    data: ${data}
    samples: ${samples}
    class_column: ${class_column}
    contrast: ${contrast}
    transform: ${transform}
    gene: ${gene}
    comparator: wilcoxon
    exact_unadjusted: false  # true gives all permutations to each gene that may reach p = 0.05; slower
    group_size: 10
    partner_pfer: 2.0
    published:  # Table 6: p <= 0.05, then extended Bonferroni at 0.05, 0.5 and 1
      DC: [275, 10, 10, 16]
      DE: [421, 68, 93, 102]
      DC and DE: [140, 8, 8, 11]
      DC, not DE: [135, 2, 2, 5]
      DE, not DC: [281, 60, 85, 91]
