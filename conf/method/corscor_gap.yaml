_target_: jdebench.methods.corscor.corscor_gap
_about_: Parallel, offset classes (Dettling 2005).
_label_: CorScor gap
_style_: ["#e69f00", "v", "-."]
_description_: >-
  {label} [@dettling2005] is the absolute difference between the sum of a pair's two within-class
  {correlation} correlations and {alpha} times its overall correlation.
_parameter_labels_:
  alpha: Weight of the overall correlation
