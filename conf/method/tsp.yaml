_target_: jdebench.methods.tsp.tsp
_about_: Top scoring pair; how much the chance that one gene exceeds the other differs between classes.
