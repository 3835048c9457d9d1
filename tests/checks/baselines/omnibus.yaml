# Written by `jdebench check METHOD --baseline FILE --update`.
format: 1
method: omnibus
settings:
  correlation: pearson
  max_tied: 0.5
  precision: float32
tolerance: 1.0e-05
replicates: 10
scenarios:
- scenario:
    simulator: gap
    effect: 0.2
    planted: 60
  data: 4.495029
  power: [0.8675, 0.7375, 0.8183, 0.8175, 0.8833, 0.8183, 0.935, 0.67, 0.7842, 0.9183]
- scenario:
    simulator: onoff
    effect: 0.3
    planted: 60
  data: 30.926641
  power: [0.7167, 0.7008, 0.5675, 0.4892, 0.5692, 0.6208, 0.5833, 0.6183, 0.5017, 0.4517]
- scenario:
    simulator: circular
    effect: 0.5
    planted: 60
  data: -125.13824
  power: [0.6842, 0.8008, 0.8358, 0.5683, 0.5867, 0.75, 0.6, 0.6883, 0.7192, 0.8]
scores:
  ordinary:
    data: -4.44452
    values:
      pair (0, 1): 4.5232112
      pair (0, 2): 0.45822072
      pair (0, 3): 1.7621343
      pair (0, 4): 0.89990881
      pair (0, 5): 0.56223613
      pair (1, 2): 0.22707218
      pair (1, 3): 1.3354161
      pair (1, 4): 0.80884728
      pair (1, 5): 1.2365325
      pair (2, 3): 0.55745371
      pair (2, 4): 0.21420953
      pair (2, 5): 0.85466254
      pair (3, 4): 1.089505
      pair (3, 5): 1.3821142
      pair (4, 5): 1.0259275
  ties:
    data: -4.377086
    values:
      pair (0, 1): .nan
      pair (0, 2): .nan
      pair (0, 3): .nan
      pair (0, 4): .nan
      pair (0, 5): .nan
      pair (1, 2): 0.15985418
      pair (1, 3): 0.43731072
      pair (1, 4): 3.1462289
      pair (1, 5): 0.55955748
      pair (2, 3): 0.42735548
      pair (2, 4): 0.49196774
      pair (2, 5): 0.21137141
      pair (3, 4): 0.6892043
      pair (3, 5): 1.3157579
      pair (4, 5): 0.74467995
  separation:
    data: 6.331739
    values:
      pair (0, 1): 5.7619209
      pair (0, 2): 6.9638045
      pair (0, 3): 2.3162135
      pair (0, 4): 0.79993576
      pair (0, 5): 0.10797799
      pair (1, 2): 3.2170789
      pair (1, 3): 1.2750222
      pair (1, 4): 1.7770144
      pair (1, 5): 0.86518545
      pair (2, 3): 40.399786
      pair (2, 4): 0.70444423
      pair (2, 5): 0.58390848
      pair (3, 4): 1.1990762
      pair (3, 5): 0.76578487
      pair (4, 5): 21.04753
