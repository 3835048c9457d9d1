# Written by `jdebench check METHOD --baseline FILE --update`.
format: 1
method: corscor_gap
settings:
  alpha: 1.5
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
  power: [0.5008, 0.3542, 0.5, 0.6508, 0.3667, 0.3358, 0.5175, 0.4167, 0.55, 0.5833]
- scenario:
    simulator: onoff
    effect: 0.3
    planted: 60
  data: 30.926641
  power: [0.22, 0.2683, 0.1833, 0.15, 0.2167, 0.3008, 0.2367, 0.1867, 0.1675, 0.1692]
- scenario:
    simulator: circular
    effect: 0.5
    planted: 60
  data: -125.13824
  power: [0.1667, 0.3, 0.2217, 0.285, 0.1508, 0.1508, 0.2342, 0.3008, 0.1842, 0.1508]
scores:
  ordinary:
    data: -4.44452
    values:
      pair (0, 1): 0.13316344
      pair (0, 2): 0.081495535
      pair (0, 3): 0.047867517
      pair (0, 4): 0.1071209
      pair (0, 5): 0.08558209
      pair (1, 2): 0.027672235
      pair (1, 3): 0.063292482
      pair (1, 4): 0.14194824
      pair (1, 5): 0.00468315
      pair (2, 3): 0.095776714
      pair (2, 4): 0.01940759
      pair (2, 5): 0.082594518
      pair (3, 4): 0.083397414
      pair (3, 5): 0.0088135767
      pair (4, 5): 0.032089834
  ties:
    data: -4.377086
    values:
      pair (0, 1): .nan
      pair (0, 2): .nan
      pair (0, 3): .nan
      pair (0, 4): .nan
      pair (0, 5): .nan
      pair (1, 2): 0.0088613803
      pair (1, 3): 0.032730535
      pair (1, 4): 0.060244177
      pair (1, 5): 0.11326487
      pair (2, 3): 0.090909709
      pair (2, 4): 0.072736599
      pair (2, 5): 0.1273365
      pair (3, 4): 0.045556387
      pair (3, 5): 0.0020119076
      pair (4, 5): 0.22293265
  separation:
    data: 6.331739
    values:
      pair (0, 1): 0.25853287
      pair (0, 2): 0.51468895
      pair (0, 3): 0.31310049
      pair (0, 4): 0.3290502
      pair (0, 5): 0.00103974
      pair (1, 2): 0.26127653
      pair (1, 3): 0.063389501
      pair (1, 4): 0.0036644247
      pair (1, 5): 0.18452584
      pair (2, 3): 0.76992152
      pair (2, 4): 0.057171452
      pair (2, 5): 0.087715845
      pair (3, 4): 0.12279989
      pair (3, 5): 0.12643282
      pair (4, 5): 0.07148464
