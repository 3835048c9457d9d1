_target_: jdebench.methods.corscor.corscor_onoff
_about_: A correlation that differs between classes (Dettling 2005).
_label_: CorScor on/off
_style_: ["#56b4e9", "D", "--"]
_description_: >-
  {label} [@dettling2005] is the absolute difference between a pair's two within-class {correlation}
  correlations.
