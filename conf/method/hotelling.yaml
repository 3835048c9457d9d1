_target_: jdebench.methods.hotelling.hotelling
_about_: Two-sample T^2 on the pair; favours marginal effects.
_label_: Hotelling's T²
_style_: ["#777777", "<", "-"]
_description_: >-
  {label} [@hotelling1931] is the two-sample statistic for a difference in a pair's mean vector.
