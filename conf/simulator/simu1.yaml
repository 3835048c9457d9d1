_target_: jdebench.simulators.simu1.simu1
_about_: Among independent genes, a module becomes correlated (Hu 2009).
_label_: SIMU1
_description_: >-
  In the {label} model [@hu2009], genes were standard normal with pairwise correlation
  {background_correlation}, and in one class the correlation among {changed} of them rose by an effect size
  of {effect}.
_parameter_labels_:
  effect: Effect size (rise in correlation)
  changed: Changed genes
  background_correlation: Background correlation
