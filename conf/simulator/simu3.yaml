_target_: jdebench.simulators.simu3.simu3
_about_: A module planted in a real matrix, or in a synthetic stand-in (Hu 2009).
