_target_: jdebench.simulators.simu2.simu2
_about_: A module's correlation rises above a correlated background (Hu 2009).
