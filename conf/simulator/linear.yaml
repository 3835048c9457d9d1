_target_: jdebench.simulators.linear.linear
_about_: Two parallel, narrow clouds (Arevalillo 2011).
effect: 1.0  # class 1 moves by effect * (-1, 1)
correlation: 0.9  # our reading
n0: 40
n1: 40
mode: listed  # listed scores the planted and the null pairs; all scores every pair
planted: null  # planted pairs: 100 in mode listed, 1 in mode all
nulls: 100  # null pairs, which set the bar for power
genes: null  # just the pairs in mode listed, 200 in mode all; the rest are independent N(0,1)
"null": matched  # matched is effect=0; margins shuffles one gene of a planted pair within each class
