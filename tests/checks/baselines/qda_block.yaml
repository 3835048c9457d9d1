# Written by `jdebench check METHOD --baseline FILE --update`.
format: 1
method: qda_block
settings:
  block_size: 5
  keep: 6
  set_aside: 0
  trees: 5000
  folds: 10
  ridge: 1.0e-08
  max_tied: 0.5
tolerance: 1.0e-05
replicates: 10
scenarios:
- scenario:
    simulator: xor
    effect: 0.8
    mode: all
    planted: 8
    genes: 60
  data: 3.953656
  power: [0.3943, 0.7601, 0.8812, 0.7601, 0.525, 0.7601, 0.5202, 0.8812, 0.5154, 0.8801]
- scenario:
    simulator: linear
    effect: 0.4
    mode: all
    planted: 8
    genes: 60
  data: -40.197086
  power: [0.6402, 0.7577, 0.7601, 0.6402, 0.6402, 0.7625, 0.6438, 0.7601, 0.7625, 0.6438]
scores:
  ordinary:
    data: -17.394286
    values:
      pair (0, 14): 0.0
      pair (0, 25): 0.58333333
      pair (1, 23): 0.0
      pair (1, 25): 0.64583333
      pair (3, 9): 0.70833333
      pair (3, 22): 0.0
      pair (4, 6): 0.5625
      pair (4, 13): 0.0
      pair (4, 23): 0.0
      pair (6, 23): 0.0
      pair (6, 27): 0.66666667
      pair (7, 9): 0.64583333
      pair (7, 23): 0.0
      pair (7, 27): 0.60416667
      pair (8, 17): 0.0
      pair (8, 20): 0.0
      pair (8, 21): 0.0
      pair (9, 22): 0.0
      pair (10, 12): 0.64583333
      pair (10, 23): 0.0
      pair (10, 24): 0.0
      pair (12, 14): 0.5625
      pair (14, 19): 0.0
      pair (14, 26): 0.64583333
      pair (15, 22): 0.0
      pair (16, 27): 0.5625
      pair (17, 26): 0.54166667
      pair (20, 27): 0.0
  ties:
    data: 0.494943
    values:
      pair (0, 14): .nan
      pair (0, 25): .nan
      pair (1, 23): 0.0
      pair (1, 25): 0.0
      pair (3, 9): 0.0
      pair (3, 22): 0.0
      pair (4, 6): 0.0
      pair (4, 13): 0.0
      pair (4, 23): 0.0
      pair (6, 23): 0.0
      pair (6, 27): 0.0
      pair (7, 9): 0.54166667
      pair (7, 23): 0.0
      pair (7, 27): 0.0
      pair (8, 17): 0.41666667
      pair (8, 20): 0.375
      pair (8, 21): 0.0
      pair (9, 22): 0.0
      pair (10, 12): 0.0
      pair (10, 23): 0.0
      pair (10, 24): 0.0
      pair (12, 14): 0.4375
      pair (14, 19): 0.0
      pair (14, 26): 0.0
      pair (15, 22): 0.375
      pair (16, 27): 0.41666667
      pair (17, 26): 0.60416667
      pair (20, 27): 0.41666667
  separation:
    data: 11.902675
    values:
      pair (0, 14): 1.0
      pair (0, 25): 1.0
      pair (1, 23): 0.4375
      pair (1, 25): 0.47916667
      pair (3, 9): 0.60416667
      pair (3, 22): 0.54166667
      pair (4, 6): 0.625
      pair (4, 13): 0.58333333
      pair (4, 23): 0.60416667
      pair (6, 23): 0.0
      pair (6, 27): 0.0
      pair (7, 9): 0.58333333
      pair (7, 23): 0.0
      pair (7, 27): 0.0
      pair (8, 17): 0.0
      pair (8, 20): 0.0
      pair (8, 21): 0.0
      pair (9, 22): 0.0
      pair (10, 12): 0.54166667
      pair (10, 23): 0.0
      pair (10, 24): 0.0
      pair (12, 14): 0.41666667
      pair (14, 19): 0.39583333
      pair (14, 26): 0.0
      pair (15, 22): 0.0
      pair (16, 27): 0.0
      pair (17, 26): 0.0
      pair (20, 27): 0.0
