# Written by `jdebench check METHOD --baseline FILE --update`.
format: 1
method: bicor
settings:
  max_tied: 0.5
  robust: false
tolerance: 1.0e-05
replicates: 10
scenarios:
- scenario:
    simulator: gap
    effect: 0.2
    planted: 60
  data: 4.495029
  power: [0.0842, 0.0842, 0.0167, 0.0333, 0.0683, 0.1, 0.1333, 0.0175, 0.1167, 0.0175]
- scenario:
    simulator: onoff
    effect: 0.3
    planted: 60
  data: 30.926641
  power: [0.72, 0.6508, 0.6683, 0.5367, 0.5542, 0.6667, 0.5517, 0.75, 0.5525, 0.3117]
- scenario:
    simulator: circular
    effect: 0.5
    planted: 60
  data: -125.13824
  power: [0.0842, 0.05, 0.05, 0.0333, 0.0008, 0.05, 0.0, 0.2008, 0.05, 0.0333]
scores:
  ordinary:
    data: -4.44452
    values:
      pair (0, 1): 3.1720412
      pair (0, 2): 0.20141188
      pair (0, 3): 0.0068723977
      pair (0, 4): 0.36903807
      pair (0, 5): 0.56454544
      pair (1, 2): 0.16050635
      pair (1, 3): 1.7699337
      pair (1, 4): 1.1716252
      pair (1, 5): 1.6037187
      pair (2, 3): 0.13651193
      pair (2, 4): 0.028047306
      pair (2, 5): 1.6118942
      pair (3, 4): 0.50484511
      pair (3, 5): 0.32815183
      pair (4, 5): 1.5653945
  ties:
    data: -4.377086
    values:
      pair (0, 1): .nan
      pair (0, 2): .nan
      pair (0, 3): .nan
      pair (0, 4): .nan
      pair (0, 5): .nan
      pair (1, 2): 0.079624744
      pair (1, 3): 0.71702755
      pair (1, 4): 2.688668
      pair (1, 5): 1.5046194
      pair (2, 3): 0.64253379
      pair (2, 4): 0.28409513
      pair (2, 5): 0.20746165
      pair (3, 4): 0.98465088
      pair (3, 5): 1.5435819
      pair (4, 5): 0.23350148
  separation:
    data: 6.331739
    values:
      pair (0, 1): 0.0038033284
      pair (0, 2): 0.63966324
      pair (0, 3): 0.29320507
      pair (0, 4): 0.028376557
      pair (0, 5): 0.14169384
      pair (1, 2): 0.74119765
      pair (1, 3): 1.157119
      pair (1, 4): 1.975534
      pair (1, 5): 0.08010085
      pair (2, 3): 0.18391506
      pair (2, 4): 1.041538
      pair (2, 5): 1.1952964
      pair (3, 4): 1.4238955
      pair (3, 5): 1.0706473
      pair (4, 5): 7.2524742
