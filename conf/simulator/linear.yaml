_target_: jdebench.simulators.linear.linear
_about_: Two parallel, narrow clouds (Arevalillo 2011).
_label_: Linear
_description_: >-
  In the {label} model [@arevalillo2011], a planted pair was bivariate normal with unit variances and
  correlation {correlation} in both classes. Its two genes shifted in opposite directions between the
  classes, each by an effect size of {effect}.
_parameter_labels_:
  correlation: Within-class correlation
