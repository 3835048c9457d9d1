_target_: jdebench.methods.corscor.corscor_gap
_about_: Parallel, offset classes (Dettling 2005).
