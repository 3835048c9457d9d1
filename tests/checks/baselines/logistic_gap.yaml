# Written by `jdebench check METHOD --baseline FILE --update`.
format: 1
method: logistic_gap
settings: {}
tolerance: 1.0e-05
replicates: 10
scenarios:
- scenario:
    simulator: gap
    effect: 0.2
    planted: 60
  data: 4.495029
  power: [0.8842, 0.8675, 0.9167, 0.8192, 0.9, 0.9008, 1.0, 0.85, 0.9167, 0.95]
- scenario:
    simulator: onoff
    effect: 0.3
    planted: 60
  data: 30.926641
  power: [0.0508, 0.05, 0.0, 0.0675, 0.1667, 0.035, 0.0833, 0.05, 0.0333, 0.1342]
- scenario:
    simulator: circular
    effect: 0.5
    planted: 60
  data: -125.13824
  power: [0.0175, 0.2167, 0.0842, 0.0542, 0.15, 0.0517, 0.05, 0.0342, 0.0717, 0.0833]
scores:
  ordinary:
    data: -4.44452
    values:
      pair (0, 1): 0.9005912
      pair (0, 2): 1.1320143
      pair (0, 3): 1.8882322
      pair (0, 4): 0.74402373
      pair (0, 5): 1.1795834
      pair (1, 2): 0.36002939
      pair (1, 3): 2.2211635
      pair (1, 4): 0.26133001
      pair (1, 5): 0.57418173
      pair (2, 3): 1.7334946
      pair (2, 4): 0.44533603
      pair (2, 5): 0.41624001
      pair (3, 4): 2.1468563
      pair (3, 5): 1.7887293
      pair (4, 5): 0.40842391
  ties:
    data: -4.377086
    values:
      pair (0, 1): 0.46860185
      pair (0, 2): 0.28688075
      pair (0, 3): 0.2832958
      pair (0, 4): 0.52540239
      pair (0, 5): 0.081866355
      pair (1, 2): 0.46664869
      pair (1, 3): 0.61401958
      pair (1, 4): 0.91248911
      pair (1, 5): 0.49291912
      pair (2, 3): 0.2157788
      pair (2, 4): 0.2626701
      pair (2, 5): 0.1429607
      pair (3, 4): 0.35421772
      pair (3, 5): 0.24806552
      pair (4, 5): 0.57978794
  separation:
    data: 6.331739
    values:
      pair (0, 1): 16.144877
      pair (0, 2): 14.510513
      pair (0, 3): 15.917308
      pair (0, 4): 16.492202
      pair (0, 5): 16.530427
      pair (1, 2): 3.3733096
      pair (1, 3): 0.70040553
      pair (1, 4): 0.45467906
      pair (1, 5): 0.66014457
      pair (2, 3): 30.427821
      pair (2, 4): 2.0194202
      pair (2, 5): 2.0555826
      pair (3, 4): 1.0710989
      pair (3, 5): 0.83149935
      pair (4, 5): 0.06679531
