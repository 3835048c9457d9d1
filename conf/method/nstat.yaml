_target_: jdebench.methods.nstat.score.nstat
_about_: N-statistic, a change in a gene's correlations with all others (Hu et al. 2009).
_label_: N-statistic
_style_: ["#5544bb", "^", "-"]
_description_: >-
  The {label} [@hu2009] measures the distance between the two classes' distributions of the vector of a
  gene's correlations with all other genes.
_details_:
  vectors=groups: >-
    These vectors were computed in disjoint subgroups of at most {group_size} samples.
  vectors=resamples: >-
    These vectors were computed in {resamples} random subsets of each class, each holding a fraction
    {resample_share} of it.
  fisher=true: >-
    The correlations were z-transformed.
  fisher=false: >-
    The correlations were not transformed.
  standardize=within: >-
    Each gene was standardised within each class before the labels were permuted.
  order=given: >-
    Subgroups were formed from consecutive samples.
_parameter_labels_:
  group_size: Samples per subgroup
  resamples: Subsets per class
