# Written by `jdebench check METHOD --baseline FILE --update`.
format: 1
method: logistic_onoff
settings: {}
tolerance: 1.0e-05
replicates: 10
scenarios:
- scenario:
    simulator: gap
    effect: 0.2
    planted: 60
  data: 4.495029
  power: [0.05, 0.0342, 0.05, 0.1, 0.1167, 0.0517, 0.1167, 0.15, 0.0675, 0.0167]
- scenario:
    simulator: onoff
    effect: 0.3
    planted: 60
  data: 30.926641
  power: [0.7175, 0.685, 0.7175, 0.5833, 0.655, 0.8008, 0.6675, 0.6858, 0.4875, 0.435]
- scenario:
    simulator: circular
    effect: 0.5
    planted: 60
  data: -125.13824
  power: [0.1008, 0.05, 0.1833, 0.0167, 0.0183, 0.0333, 0.0167, 0.1508, 0.05, 0.1333]
scores:
  ordinary:
    data: -4.44452
    values:
      pair (0, 1): 4.261778
      pair (0, 2): 0.013277835
      pair (0, 3): 0.048167314
      pair (0, 4): 0.11562046
      pair (0, 5): 0.1011408
      pair (1, 2): 0.0028580021
      pair (1, 3): 1.7988946
      pair (1, 4): 1.2127545
      pair (1, 5): 0.87748916
      pair (2, 3): 0.17410105
      pair (2, 4): 0.0007850941
      pair (2, 5): 0.87410232
      pair (3, 4): 0.74772059
      pair (3, 5): 0.29903224
      pair (4, 5): 1.7016959
  ties:
    data: -4.377086
    values:
      pair (0, 1): 1.4874406
      pair (0, 2): 0.0012910777
      pair (0, 3): 0.54555992
      pair (0, 4): 0.0037933458
      pair (0, 5): 0.17616821
      pair (1, 2): 3.3718979e-05
      pair (1, 3): 0.68841795
      pair (1, 4): 2.8872334
      pair (1, 5): 0.76621674
      pair (2, 3): 0.030776941
      pair (2, 4): 0.011579599
      pair (2, 5): 0.059781704
      pair (3, 4): 0.57107338
      pair (3, 5): 1.858754
      pair (4, 5): 3.8785883e-05
  separation:
    data: 6.331739
    values:
      pair (0, 1): 0.0
      pair (0, 2): 0.0
      pair (0, 3): 0.0
      pair (0, 4): 0.0
      pair (0, 5): 0.0
      pair (1, 2): 0.053222273
      pair (1, 3): 0.21871275
      pair (1, 4): 1.6726958
      pair (1, 5): 0.31720548
      pair (2, 3): 0.0
      pair (2, 4): 0.92688814
      pair (2, 5): 0.13176394
      pair (3, 4): 1.1045759
      pair (3, 5): 1.3469629
      pair (4, 5): 32.955834
