_target_: jdebench.methods.ecf.ecf
_about_: Expected conditional F statistic (Lai 2004).
