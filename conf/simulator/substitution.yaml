_target_: jdebench.simulators.substitution.substitution
_about_: Two anticorrelated genes whose sum tells the class (Dettling 2005).
