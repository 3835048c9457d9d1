_target_: jdebench.methods.entropy.entropy
_about_: Change in the entropy of the correlation (dcanr).
_label_: Entropy
_style_: ["#aa77ff", "p", "-."]
_description_: >-
  {label} [@bhuva2019] is the absolute difference between the entropy of a pair's overall {correlation}
  correlation and the mean entropy of its two within-class correlations.
