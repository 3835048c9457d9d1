_target_: jdebench.simulators.simu1.simu1
_about_: Among independent genes, a module becomes correlated (Hu 2009).
