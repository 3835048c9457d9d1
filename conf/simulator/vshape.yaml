_target_: jdebench.simulators.vshape.vshape
_about_: One class fills a wedge (Arevalillo 2011).
effect: 1.0  # chance that a sample follows its own class's region
half_width: 1.0  # x1 lies in [-half_width, half_width] (our reading)
height: 1.0  # x2 lies in [0, height] (our reading)
n0: 40
n1: 40
mode: listed  # listed scores the planted and the null pairs; all scores every pair
planted: null  # planted pairs: 100 in mode listed, 1 in mode all
nulls: 100  # null pairs, which set the bar for power
genes: null  # just the pairs in mode listed, 200 in mode all; the rest are independent N(0,1)
"null": matched  # matched is effect=0; margins shuffles one gene of a planted pair within each class
