# Written by `jdebench check METHOD --baseline FILE --update`.
format: 1
method: entropy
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
  power: [0.4833, 0.385, 0.4, 0.4883, 0.3683, 0.3342, 0.4667, 0.385, 0.4858, 0.5675]
- scenario:
    simulator: onoff
    effect: 0.3
    planted: 60
  data: 30.926641
  power: [0.5842, 0.5858, 0.5333, 0.5025, 0.5017, 0.5858, 0.5, 0.6008, 0.4008, 0.3692]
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
      pair (0, 1): 0.12432158
      pair (0, 2): 0.0031320279
      pair (0, 3): 0.024796894
      pair (0, 4): 0.0119576
      pair (0, 5): 0.0069121619
      pair (1, 2): 8.7809245e-05
      pair (1, 3): 0.055152813
      pair (1, 4): 2.73161e-05
      pair (1, 5): 0.051350604
      pair (2, 3): 0.0047975055
      pair (2, 4): 0.0003623083
      pair (2, 5): 0.039734702
      pair (3, 4): 0.0039007555
      pair (3, 5): 0.0092961168
      pair (4, 5): 0.02695526
  ties:
    data: -4.377086
    values:
      pair (0, 1): .nan
      pair (0, 2): .nan
      pair (0, 3): .nan
      pair (0, 4): .nan
      pair (0, 5): .nan
      pair (1, 2): 0.00051036374
      pair (1, 3): 0.014573168
      pair (1, 4): 0.1080929
      pair (1, 5): 0.033978006
      pair (2, 3): 0.0026378894
      pair (2, 4): 0.002110809
      pair (2, 5): 0.0012048382
      pair (3, 4): 0.01581424
      pair (3, 5): 0.053851565
      pair (4, 5): 0.0069919169
  separation:
    data: 6.331739
    values:
      pair (0, 1): 0.022199467
      pair (0, 2): 0.11134053
      pair (0, 3): 0.035686749
      pair (0, 4): 0.017961074
      pair (0, 5): 0.00084138437
      pair (1, 2): 0.039750174
      pair (1, 3): 0.012932111
      pair (1, 4): 0.068266598
      pair (1, 5): 0.0066223396
      pair (2, 3): 0.38018172
      pair (2, 4): 0.010140319
      pair (2, 5): 0.025851041
      pair (3, 4): 0.023884718
      pair (3, 5): 0.024326305
      pair (4, 5): 0.46798986
