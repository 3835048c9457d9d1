_target_: jdebench.simulators.substitution.substitution
_about_: Two anticorrelated genes whose sum tells the class (Dettling 2005).
_label_: Substitution
_description_: >-
  In the {label} model [@dettling2005], a planted pair was bivariate normal with unit variances and
  correlation {correlation} in both classes. Its two genes shifted in the same direction between the
  classes, each by {separation} × d, where the effect size d was {effect}.
_parameter_labels_:
  effect: Effect size
  correlation: Within-class correlation
