_about_: Hu et al. 2009, Tables 1-4, true and false positives on SIMU1 and SIMU2 (about one CPU-hour).
defaults: [_hu2009, _self_]
simulator: simu1
replicates: 20
methods: [nstat_groups, nstat_resamples, wilcoxon]
grids:
  - name: tables
    sweep:
      simulator: [simu1, simu2]
      simulator.effect: [0.1, 0.2, 0.3, 0.4]
  - name: footnote
    simulator: {name: simu2, effect: 0.4}
    methods: [nstat_no_fisher]
analyses:
  table_1:
    _target_: jdebench.papers.published.against_study
    title: Table 1
    text: SIMU2 by the group method, the rank-sum test, and the footnote on the Fisher transform.
    common: {simulator: simu2, replicates: 20, effect: [0.1, 0.2, 0.3, 0.4], label: "{method} {metric} at {effect}"}
    values:
      - {method: nstat_groups, metric: true_positives, value: [0.1, 1.2, 4.9, 80.5], sd: [0.3, 4.79, 10.77, 25.79]}
      - {method: nstat_groups, metric: false_positives, value: [0.25, 0.9, 1.1, 0.9], sd: [0.7, 2.39, 3.51, 3.48]}
      - {method: wilcoxon, metric: true_positives, value: [0, 0.05, 0.2, 0], sd: [0, 0.22, 0.87, 0]}
      - {method: wilcoxon, metric: false_positives, value: [0.05, 0.15, 0.15, 0.65], sd: [0.22, 0.48, 0.48, 1.35]}
      - {method: nstat_no_fisher, metric: true_positives, effect: 0.4, value: 2.9, sd: 6.82}
  table_2:
    _target_: jdebench.papers.published.against_study
    title: Table 2
    text: SIMU1 by the group method, and the rank-sum test.
    common: {simulator: simu1, replicates: 20, effect: [0.1, 0.2, 0.3, 0.4], label: "{method} {metric} at {effect}"}
    values:
      - {method: nstat_groups, metric: true_positives, value: [4.1, 37.4, 85.45, 97.95], sd: [4.15, 14.47, 11.1, 3.25]}
      - {method: nstat_groups, metric: false_positives, value: [1.0, 0.6, 1.1, 0.9], sd: [1.0, 0.73, 1.04, 0.77]}
      - {method: wilcoxon, metric: true_positives, value: [0.25, 0.1, 0.1, 0.05], sd: [0.54, 0.3, 0.3, 0.22]}
      - {method: wilcoxon, metric: false_positives, value: [0.65, 0.75, 0.9, 0.85], sd: [0.85, 0.83, 1.09, 0.91]}
  table_3:
    _target_: jdebench.papers.published.against_study
    title: Table 3
    text: SIMU1 by the resampling method. The table's rank-sum columns repeat those of Table 2.
    common: {simulator: simu1, replicates: 20, effect: [0.1, 0.2, 0.3, 0.4], label: "{method} {metric} at {effect}"}
    values:
      - {method: nstat_resamples, metric: true_positives, value: [4.1, 42.9, 92.1, 99.3], sd: [2.68, 13.86, 8.28, 1.82]}
      - {method: nstat_resamples, metric: false_positives, value: [0.95, 0.65, 0.65, 1.45], sd: [0.92, 0.85, 0.73, 1.07]}
  table_4:
    _target_: jdebench.papers.published.against_study
    title: Table 4
    text: SIMU2 by the resampling method. The table's rank-sum columns repeat those of Table 1.
    common: {simulator: simu2, replicates: 20, effect: [0.1, 0.2, 0.3, 0.4], label: "{method} {metric} at {effect}"}
    values:
      - {method: nstat_resamples, metric: true_positives, value: [0.25, 1.35, 6.25, 86.7], sd: [0.7, 4.99, 12.32, 21.86]}
      - {method: nstat_resamples, metric: false_positives, value: [1.05, 0.85, 0.55, 1.1], sd: [2.77, 2.87, 1.56, 4.57]}
