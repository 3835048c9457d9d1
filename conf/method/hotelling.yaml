_target_: jdebench.methods.hotelling.hotelling
_about_: Two-sample T^2 on the pair; favours marginal effects.
