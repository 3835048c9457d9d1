_target_: jdebench.simulators.hub_loss.hub_loss
_about_: A few genes fall out of a correlated background.
effect: 1.0  # share of the hubs' correlation with the others that is lost in class 1
background_correlation: 0.5  # between all genes
n0: 80
n1: 80
genes: 708
changed: 20  # hubs
