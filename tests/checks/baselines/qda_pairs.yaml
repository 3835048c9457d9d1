# Written by `jdebench check METHOD --baseline FILE --update`.
format: 1
method: qda_pairs
settings:
  folds: 10
  ridge: 1.0e-08
  max_tied: 0.5
tolerance: 1.0e-05
replicates: 10
scenarios:
- scenario:
    simulator: gap
    effect: 0.2
    planted: 60
  data: 4.495029
  power: [0.546, 0.5149, 0.4943, 0.4175, 0.453, 0.5433, 0.7254, 0.582, 0.6044, 0.5607]
- scenario:
    simulator: onoff
    effect: 0.3
    planted: 60
  data: 30.926641
  power: [0.4272, 0.2295, 0.253, 0.1908, 0.2338, 0.3821, 0.2378, 0.2008, 0.1227, 0.3467]
- scenario:
    simulator: circular
    effect: 0.5
    planted: 60
  data: -125.13824
  power: [0.7033, 0.8582, 0.7792, 0.7754, 0.8342, 0.7682, 0.8117, 0.8512, 0.8125, 0.9368]
scores:
  ordinary:
    data: -4.44452
    values:
      pair (0, 1): 0.64583333
      pair (0, 2): 0.58333333
      pair (0, 3): 0.5625
      pair (0, 4): 0.52083333
      pair (0, 5): 0.58333333
      pair (1, 2): 0.5
      pair (1, 3): 0.58333333
      pair (1, 4): 0.45833333
      pair (1, 5): 0.58333333
      pair (2, 3): 0.52083333
      pair (2, 4): 0.47916667
      pair (2, 5): 0.58333333
      pair (3, 4): 0.52083333
      pair (3, 5): 0.58333333
      pair (4, 5): 0.52083333
  ties:
    data: -4.377086
    values:
      pair (0, 1): .nan
      pair (0, 2): .nan
      pair (0, 3): .nan
      pair (0, 4): .nan
      pair (0, 5): .nan
      pair (1, 2): 0.54166667
      pair (1, 3): 0.60416667
      pair (1, 4): 0.64583333
      pair (1, 5): 0.47916667
      pair (2, 3): 0.47916667
      pair (2, 4): 0.35416667
      pair (2, 5): 0.375
      pair (3, 4): 0.60416667
      pair (3, 5): 0.58333333
      pair (4, 5): 0.47916667
  separation:
    data: 6.331739
    values:
      pair (0, 1): 1.0
      pair (0, 2): 1.0
      pair (0, 3): 1.0
      pair (0, 4): 1.0
      pair (0, 5): 1.0
      pair (1, 2): 0.6875
      pair (1, 3): 0.5
      pair (1, 4): 0.64583333
      pair (1, 5): 0.5625
      pair (2, 3): 1.0
      pair (2, 4): 0.625
      pair (2, 5): 0.60416667
      pair (3, 4): 0.54166667
      pair (3, 5): 0.52083333
      pair (4, 5): 0.89583333
