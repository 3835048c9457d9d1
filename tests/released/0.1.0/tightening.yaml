# Written by `jdebench check METHOD --baseline FILE --update`.
format: 1
method: tightening
settings:
  weight: 1.0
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
  power: [0.6008, 0.4183, 0.45, 0.6692, 0.5675, 0.3833, 0.535, 0.435, 0.5, 0.6342]
- scenario:
    simulator: onoff
    effect: 0.3
    planted: 60
  data: 30.926641
  power: [0.5675, 0.5858, 0.5333, 0.5025, 0.5025, 0.6008, 0.5, 0.6, 0.4342, 0.4167]
- scenario:
    simulator: circular
    effect: 0.5
    planted: 60
  data: -125.13824
  power: [0.1333, 0.1333, 0.1, 0.0175, 0.0333, 0.0833, 0.0025, 0.1667, 0.0667, 0.0167]
scores:
  ordinary:
    data: -4.44452
    values:
      pair (0, 1): 0.1638857
      pair (0, 2): 0.0043330337
      pair (0, 3): -0.033889279
      pair (0, 4): -0.016175351
      pair (0, 5): 0.0095606599
      pair (1, 2): 0.00012172221
      pair (1, 3): 0.075428982
      pair (1, 4): -0.0023767278
      pair (1, 5): 0.070338077
      pair (2, 3): -0.0065220845
      pair (2, 4): -0.00050221068
      pair (2, 5): 0.054528941
      pair (3, 4): 0.005398202
      pair (3, 5): -0.012801809
      pair (4, 5): 0.034639955
  ties:
    data: -4.377086
    values:
      pair (0, 1): .nan
      pair (0, 2): .nan
      pair (0, 3): .nan
      pair (0, 4): .nan
      pair (0, 5): .nan
      pair (1, 2): -0.00070732571
      pair (1, 3): 0.020122128
      pair (1, 4): 0.1436456
      pair (1, 5): 0.046120135
      pair (2, 3): 0.0034390505
      pair (2, 4): -0.0029170551
      pair (2, 5): 0.001584443
      pair (3, 4): 0.021099789
      pair (3, 5): 0.073714316
      pair (4, 5): 0.0089549093
  separation:
    data: 6.331739
    values:
      pair (0, 1): -0.030612229
      pair (0, 2): -0.15020389
      pair (0, 3): -0.04906029
      pair (0, 4): 0.024702571
      pair (0, 5): -0.0011656325
      pair (1, 2): 0.053628976
      pair (1, 3): 0.016727313
      pair (1, 4): 0.093091772
      pair (1, 5): 0.0088540896
      pair (2, 3): 0.33345434
      pair (2, 4): 0.012327993
      pair (2, 5): 0.033952471
      pair (3, 4): 0.030152024
      pair (3, 5): 0.032017086
      pair (4, 5): 0.56920702
