# The paper's own settings, which differ from nstat's defaults.
params:
  nstat_groups: &paper {_method_: nstat, order: given, standardize: within, count_observed: false}
  nstat_resamples: {<<: *paper, vectors: resamples}
  nstat_no_fisher: {<<: *paper, fisher: false}
permutations: 10000
