# Written by `jdebench check METHOD --baseline FILE --update`.
format: 1
method: fisher_z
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
  power: [0.0508, 0.0175, 0.0167, 0.0167, 0.0833, 0.0508, 0.1342, 0.05, 0.0333, 0.0333]
- scenario:
    simulator: onoff
    effect: 0.3
    planted: 60
  data: 30.926641
  power: [0.6892, 0.7333, 0.6833, 0.6392, 0.6, 0.7508, 0.5733, 0.7517, 0.5192, 0.5208]
- scenario:
    simulator: circular
    effect: 0.5
    planted: 60
  data: -125.13824
  power: [0.0842, 0.0842, 0.0842, 0.0167, 0.0167, 0.0333, 0.0167, 0.1683, 0.05, 0.0333]
scores:
  ordinary:
    data: -4.44452
    values:
      pair (0, 1): 3.105869
      pair (0, 2): 0.18928448
      pair (0, 3): 0.0089721379
      pair (0, 4): 0.37355119
      pair (0, 5): 0.67886613
      pair (1, 2): 0.048469579
      pair (1, 3): 1.8085442
      pair (1, 4): 1.1261384
      pair (1, 5): 1.753016
      pair (2, 3): 0.023138898
      pair (2, 4): 0.02157621
      pair (2, 5): 1.5196464
      pair (3, 4): 0.57189861
      pair (3, 5): 0.28850593
      pair (4, 5): 1.6284517
  ordinary, p-values:
    data: -4.44452
    values:
      pair (0, 1): 0.0018972073
      pair (0, 2): 0.84986986
      pair (0, 3): 0.99284137
      pair (0, 4): 0.70873826
      pair (0, 5): 0.49722269
      pair (1, 2): 0.96134201
      pair (1, 3): 0.070521844
      pair (1, 4): 0.26010696
      pair (1, 5): 0.079599268
      pair (2, 3): 0.98153948
      pair (2, 4): 0.98278601
      pair (2, 5): 0.12859988
      pair (3, 4): 0.56739067
      pair (3, 5): 0.77295949
      pair (4, 5): 0.10342914
  ties:
    data: -4.377086
    values:
      pair (0, 1): .nan
      pair (0, 2): .nan
      pair (0, 3): .nan
      pair (0, 4): .nan
      pair (0, 5): .nan
      pair (1, 2): 0.021031995
      pair (1, 3): 0.95207336
      pair (1, 4): 2.6253491
      pair (1, 5): 1.3111502
      pair (2, 3): 0.51672581
      pair (2, 4): 0.22443591
      pair (2, 5): 0.22952663
      pair (3, 4): 1.1328969
      pair (3, 5): 1.7976417
      pair (4, 5): 0.26485925
  ties, p-values:
    data: -4.377086
    values:
      pair (0, 1): 0.16483329
      pair (0, 2): 0.94325225
      pair (0, 3): 0.38239482
      pair (0, 4): 0.82098394
      pair (0, 5): 0.58038133
      pair (1, 2): 0.98322013
      pair (1, 3): 0.34105978
      pair (1, 4): 0.0086560172
      pair (1, 5): 0.18980701
      pair (2, 3): 0.60534757
      pair (2, 4): 0.82241813
      pair (2, 5): 0.81845962
      pair (3, 4): 0.25725756
      pair (3, 5): 0.072233802
      pair (4, 5): 0.79111789
  separation:
    data: 6.331739
    values:
      pair (0, 1): 0.13499231
      pair (0, 2): 0.23172584
      pair (0, 3): 0.053966074
      pair (0, 4): 0.52452508
      pair (0, 5): 0.022206596
      pair (1, 2): 0.94082272
      pair (1, 3): 1.1377617
      pair (1, 4): 2.0381435
      pair (1, 5): 0.035733783
      pair (2, 3): 0.049713005
      pair (2, 4): 1.2606371
      pair (2, 5): 1.3295928
      pair (3, 4): 1.3220957
      pair (3, 5): 1.1450184
      pair (4, 5): 6.5341458
  separation, p-values:
    data: 6.331739
    values:
      pair (0, 1): 0.89261796
      pair (0, 2): 0.81675096
      pair (0, 3): 0.95696219
      pair (0, 4): 0.59991338
      pair (0, 5): 0.98228316
      pair (1, 2): 0.34679571
      pair (1, 3): 0.25522002
      pair (1, 4): 0.041535587
      pair (1, 5): 0.97149463
      pair (2, 3): 0.96035109
      pair (2, 4): 0.20743962
      pair (2, 5): 0.18365248
      pair (3, 4): 0.18613629
      pair (3, 5): 0.25220153
      pair (4, 5): 6.3973621e-11
