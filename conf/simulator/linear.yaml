_target_: jdebench.simulators.linear.linear
_about_: Two parallel, narrow clouds (Arevalillo 2011).
