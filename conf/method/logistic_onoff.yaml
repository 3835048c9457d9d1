_target_: jdebench.methods.logistic.scores.logistic_onoff
_about_: Gain in logistic log-likelihood from the product of the two genes.
_label_: Logistic on/off
_style_: ["#553311", "X", "-."]
_description_: >-
  {label} [@dettling2005] is the gain in log-likelihood when the product of two genes is added to a logistic
  regression of the class on both.
