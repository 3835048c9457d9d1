_target_: jdebench.simulators.vshape.vshape
_about_: One class fills a wedge (Arevalillo 2011).
