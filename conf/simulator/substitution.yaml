_target_: jdebench.simulators.substitution.substitution
_about_: Two anticorrelated genes whose sum tells the class (Dettling 2005).
effect: 0.3  # each class's move along (1, 1)
correlation: -0.6
separation: 2.0  # distance between the class means, in effects (our reading)
n0: 22
n1: 40
mode: listed  # listed scores the planted and the null pairs; all scores every pair
planted: null  # planted pairs: 100 in mode listed, 1 in mode all
nulls: 100  # null pairs, which set the bar for power
genes: null  # just the pairs in mode listed, 200 in mode all; the rest are independent N(0,1)
"null": matched  # matched is effect=0; margins shuffles one gene of a planted pair within each class
