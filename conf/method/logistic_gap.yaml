_target_: jdebench.methods.logistic.scores.logistic_gap
_about_: Gain in logistic log-likelihood of the pair over the mean of its two genes alone.
