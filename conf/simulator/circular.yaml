_target_: jdebench.simulators.circular.circular
_about_: One class surrounds the other (Arevalillo 2011).
