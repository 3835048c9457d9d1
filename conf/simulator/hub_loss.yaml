_target_: jdebench.simulators.hub_loss.hub_loss
_about_: A few genes fall out of a correlated background.
_label_: Hub loss
_description_: >-
  In the {label} model, genes were standard normal with pairwise correlation {background_correlation}
  through one common factor, and in one class {changed} of them lost a fraction {effect} (the effect size)
  of their loading on it.
_parameter_labels_:
  changed: Changed genes
  background_correlation: Background correlation
