_target_: jdebench.simulators.xor.xor
_about_: The classes take opposite quadrants (Arevalillo 2011).
