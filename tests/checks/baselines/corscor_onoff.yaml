# Written by `jdebench check METHOD --baseline FILE --update`.
format: 1
method: corscor_onoff
settings:
  correlation: spearman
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
  power: [0.1, 0.0008, 0.0167, 0.0667, 0.05, 0.1175, 0.1833, 0.0333, 0.085, 0.0175]
- scenario:
    simulator: onoff
    effect: 0.3
    planted: 60
  data: 30.926641
  power: [0.6517, 0.54, 0.6342, 0.4517, 0.5033, 0.6183, 0.5517, 0.6692, 0.4833, 0.2625]
- scenario:
    simulator: circular
    effect: 0.5
    planted: 60
  data: -125.13824
  power: [0.0342, 0.0342, 0.0833, 0.0342, 0.0, 0.0667, 0.0, 0.1183, 0.05, 0.0167]
scores:
  ordinary:
    data: -4.44452
    values:
      pair (0, 1): 0.9376579
      pair (0, 2): 0.08095518
      pair (0, 3): 0.0041446476
      pair (0, 4): 0.051165839
      pair (0, 5): 0.24672912
      pair (1, 2): 0.12169821
      pair (1, 3): 0.58528293
      pair (1, 4): 0.44079437
      pair (1, 5): 0.39056596
      pair (2, 3): 0.12419542
      pair (2, 4): 0.073468947
      pair (2, 5): 0.36273022
      pair (3, 4): 0.051262361
      pair (3, 5): 0.22739
      pair (4, 5): 0.36439734
  ties:
    data: -4.377086
    values:
      pair (0, 1): .nan
      pair (0, 2): .nan
      pair (0, 3): .nan
      pair (0, 4): .nan
      pair (0, 5): .nan
      pair (1, 2): 0.0079808825
      pair (1, 3): 0.30928122
      pair (1, 4): 0.78278916
      pair (1, 5): 0.50537912
      pair (2, 3): 0.24426351
      pair (2, 4): 0.078532701
      pair (2, 5): 0.049265757
      pair (3, 4): 0.31738755
      pair (3, 5): 0.45519337
      pair (4, 5): 0.082348217
  separation:
    data: 6.331739
    values:
      pair (0, 1): 0.1005854
      pair (0, 2): 0.069467537
      pair (0, 3): 0.082075219
      pair (0, 4): 0.19789949
      pair (0, 5): 0.040829123
      pair (1, 2): 0.29202102
      pair (1, 3): 0.41335978
      pair (1, 4): 0.56473922
      pair (1, 5): 0.050211431
      pair (2, 3): 0.0061407192
      pair (2, 4): 0.30151452
      pair (2, 5): 0.41348333
      pair (3, 4): 0.28489694
      pair (3, 5): 0.31151496
      pair (4, 5): 1.4523745
