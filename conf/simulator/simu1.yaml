_target_: jdebench.simulators.simu1.simu1
_about_: Among independent genes, a module becomes correlated (Hu 2009).
effect: 0.3  # the module's correlation in class 1
background_correlation: 0.0  # between all genes
n0: 80
n1: 80
genes: 708
changed: 100  # genes in the module
