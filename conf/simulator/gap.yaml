_target_: jdebench.simulators.gap.gap
_about_: Two correlated genes whose difference tells the class (Dettling 2005).
_label_: Gap
_description_: >-
  In the {label} model [@dettling2005], a planted pair was bivariate normal with unit variances and
  correlation {correlation} in both classes. Its two genes shifted in opposite directions between the
  classes, each by {separation} × d, where the effect size d was {effect}.
_parameter_labels_:
  effect: Effect size
  correlation: Within-class correlation
