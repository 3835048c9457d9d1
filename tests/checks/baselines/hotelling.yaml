# Written by `jdebench check METHOD --baseline FILE --update`.
format: 1
method: hotelling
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
  power: [0.785, 0.7517, 0.9008, 0.8008, 0.7692, 0.8667, 0.9667, 0.6675, 0.8342, 0.9342]
- scenario:
    simulator: onoff
    effect: 0.3
    planted: 60
  data: 30.926641
  power: [0.035, 0.05, 0.0, 0.0675, 0.15, 0.0833, 0.0833, 0.035, 0.05, 0.1508]
- scenario:
    simulator: circular
    effect: 0.5
    planted: 60
  data: -125.13824
  power: [0.0183, 0.1692, 0.085, 0.1167, 0.1008, 0.0508, 0.0508, 0.0342, 0.1508, 0.0667]
scores:
  ordinary:
    data: -4.44452
    values:
      pair (0, 1): 4.1999694
      pair (0, 2): 4.371506
      pair (0, 3): 9.9523743
      pair (0, 4): 4.1216351
      pair (0, 5): 4.9722545
      pair (1, 2): 1.4019338
      pair (1, 3): 8.9684412
      pair (1, 4): 1.6916588
      pair (1, 5): 2.2380442
      pair (2, 3): 7.630662
      pair (2, 4): 1.7671893
      pair (2, 5): 1.6327343
      pair (3, 4): 9.0970406
      pair (3, 5): 8.1976832
      pair (4, 5): 2.0879233
  ties:
    data: -4.377086
    values:
      pair (0, 1): .nan
      pair (0, 2): .nan
      pair (0, 3): .nan
      pair (0, 4): .nan
      pair (0, 5): .nan
      pair (1, 2): 1.8679369
      pair (1, 3): 2.4942573
      pair (1, 4): 3.2034356
      pair (1, 5): 1.8304888
      pair (2, 3): 0.99160858
      pair (2, 4): 1.1789978
      pair (2, 5): 0.44669289
      pair (3, 4): 1.6882774
      pair (3, 5): 0.9710767
      pair (4, 5): 1.7241723
  separation:
    data: 6.331739
    values:
      pair (0, 1): 608.01985
      pair (0, 2): 610.93294
      pair (0, 3): 608.23214
      pair (0, 4): 620.49381
      pair (0, 5): 606.87427
      pair (1, 2): 12.414566
      pair (1, 3): 3.444447
      pair (1, 4): 1.8023296
      pair (1, 5): 2.1388296
      pair (2, 3): 270.74522
      pair (2, 4): 8.7141648
      pair (2, 5): 8.7262822
      pair (3, 4): 3.5282617
      pair (3, 5): 2.9573115
      pair (4, 5): 0.28527305
