_target_: jdebench.simulators.simu2.simu2
_about_: A module's correlation rises above a correlated background (Hu 2009).
effect: 0.3  # rise of the module's correlation in class 1
background_correlation: 0.5  # between all genes
n0: 80
n1: 80
genes: 708
changed: 100  # genes in the module
