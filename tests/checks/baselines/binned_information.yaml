# Written by `jdebench check METHOD --baseline FILE --update`.
format: 1
method: binned_information
settings:
  bins: 3
  robust: false
tolerance: 1.0e-05
replicates: 10
scenarios:
- scenario:
    simulator: gap
    effect: 0.2
    planted: 60
  data: 4.495029
  power: [0.1083, 0.2342, 0.235, 0.25, 0.1, 0.2358, 0.1667, 0.1708, 0.1833, 0.3008]
- scenario:
    simulator: onoff
    effect: 0.3
    planted: 60
  data: 30.926641
  power: [0.2508, 0.3508, 0.2067, 0.1667, 0.3167, 0.3025, 0.2008, 0.185, 0.4008, 0.1342]
- scenario:
    simulator: circular
    effect: 0.5
    planted: 60
  data: -125.13824
  power: [0.0533, 0.0833, 0.0833, 0.0833, 0.1, 0.1, 0.05, 0.0342, 0.0675, 0.02]
scores:
  ordinary:
    data: -4.44452
    values:
      pair (0, 1): 0.14534216
      pair (0, 2): 0.01681093
      pair (0, 3): 0.043874542
      pair (0, 4): -0.0092580874
      pair (0, 5): 0.020632806
      pair (1, 2): 0.042474437
      pair (1, 3): 0.016435524
      pair (1, 4): 0.065546659
      pair (1, 5): 0.013362076
      pair (2, 3): 0.054755839
      pair (2, 4): 0.034791059
      pair (2, 5): 0.046276607
      pair (3, 4): 0.027105298
      pair (3, 5): 0.011253996
      pair (4, 5): 0.017183952
  ties:
    data: -4.377086
    values:
      pair (0, 1): 0.064463669
      pair (0, 2): 0.051270312
      pair (0, 3): 0.049783907
      pair (0, 4): 0.018777016
      pair (0, 5): 0.002200929
      pair (1, 2): 0.068056125
      pair (1, 3): 0.11205058
      pair (1, 4): 0.11595015
      pair (1, 5): 0.21202918
      pair (2, 3): 0.085347258
      pair (2, 4): 0.057483853
      pair (2, 5): 0.082286234
      pair (3, 4): 0.090867866
      pair (3, 5): 0.087063182
      pair (4, 5): 0.068223099
  separation:
    data: 6.331739
    values:
      pair (0, 1): -0.022640192
      pair (0, 2): -0.052978199
      pair (0, 3): -0.015329837
      pair (0, 4): 0.033284847
      pair (0, 5): -0.0006266634
      pair (1, 2): 0.0484918
      pair (1, 3): 0.058569701
      pair (1, 4): 0.095778917
      pair (1, 5): 0.054959347
      pair (2, 3): 0.24804635
      pair (2, 4): 0.067720886
      pair (2, 5): 0.026396851
      pair (3, 4): 0.0063827344
      pair (3, 5): 0.11691651
      pair (4, 5): 0.31100595
