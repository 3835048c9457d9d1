_target_: jdebench.methods.logistic.scores.logistic_gap
_about_: Gain in logistic log-likelihood of the pair over the mean of its two genes alone.
_label_: Logistic gap
_style_: ["#cc79a7", "P", "--"]
_description_: >-
  {label} [@dettling2005] is the log-likelihood of a logistic regression of the class on both genes, less
  the mean log-likelihood of the regressions on each gene alone.
