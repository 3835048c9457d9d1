# Written by `jdebench check METHOD --baseline FILE --update`.
format: 1
method: ecf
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
  power: [0.8508, 0.7667, 0.8833, 0.785, 0.8667, 0.7383, 0.9667, 0.7192, 0.8175, 0.9342]
- scenario:
    simulator: onoff
    effect: 0.3
    planted: 60
  data: 30.926641
  power: [0.6342, 0.7, 0.6167, 0.5508, 0.6008, 0.7333, 0.685, 0.6183, 0.5, 0.5025]
- scenario:
    simulator: circular
    effect: 0.5
    planted: 60
  data: -125.13824
  power: [0.035, 0.1, 0.1517, 0.0333, 0.0342, 0.0833, 0.0175, 0.1342, 0.0667, 0.1]
scores:
  ordinary:
    data: -4.44452
    values:
      pair (0, 1): 0.3296962
      pair (0, 2): 0.048485894
      pair (0, 3): 0.088877406
      pair (0, 4): 0.03619417
      pair (0, 5): 0.064248349
      pair (1, 2): 0.014856218
      pair (1, 3): 0.17681353
      pair (1, 4): 0.047600439
      pair (1, 5): 0.10667398
      pair (2, 3): 0.077578941
      pair (2, 4): 0.018285243
      pair (2, 5): 0.075419667
      pair (3, 4): 0.10293253
      pair (3, 5): 0.082102926
      pair (4, 5): 0.082358938
  ties:
    data: -4.377086
    values:
      pair (0, 1): .nan
      pair (0, 2): .nan
      pair (0, 3): .nan
      pair (0, 4): .nan
      pair (0, 5): .nan
      pair (1, 2): 0.019183004
      pair (1, 3): 0.049561142
      pair (1, 4): 0.21659164
      pair (1, 5): 0.063105832
      pair (2, 3): 0.015647876
      pair (2, 4): 0.012013783
      pair (2, 5): 0.0068867714
      pair (3, 4): 0.045990391
      pair (3, 5): 0.091957203
      pair (4, 5): 0.025224289
  separation:
    data: 6.331739
    values:
      pair (0, 1): 6.3351644
      pair (0, 2): 6.3189764
      pair (0, 3): 6.3277089
      pair (0, 4): 6.7118684
      pair (0, 5): 6.3222897
      pair (1, 2): 0.17989837
      pair (1, 3): 0.063661645
      pair (1, 4): 0.12868152
      pair (1, 5): 0.02782827
      pair (2, 3): 5.5533868
      pair (2, 4): 0.13364711
      pair (2, 5): 0.14033589
      pair (3, 4): 0.085008521
      pair (3, 5): 0.066510757
      pair (4, 5): 1.4443633
