_target_: jdebench.methods.fisher_z.fisher_z
_about_: Normal test of equal correlations (DGCA, dcanr).
_label_: Fisher's z
_style_: ["#009e73", "^", "--"]
_description_: >-
  {label} is the absolute difference between a pair's two z-transformed within-class {correlation}
  correlations, divided by its standard error [@bhuva2019].
