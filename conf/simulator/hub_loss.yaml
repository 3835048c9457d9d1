_target_: jdebench.simulators.hub_loss.hub_loss
_about_: A few genes fall out of a correlated background.
