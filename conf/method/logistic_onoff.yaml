_target_: jdebench.methods.logistic.scores.logistic_onoff
_about_: Gain in logistic log-likelihood from the product of the two genes.
