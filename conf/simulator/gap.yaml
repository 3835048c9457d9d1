_target_: jdebench.simulators.gap.gap
_about_: Two correlated genes whose difference tells the class (Dettling 2005).
