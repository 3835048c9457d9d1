# Written by `jdebench check METHOD --baseline FILE --update`.
format: 1
method: synergy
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
  power: [0.6233, 0.4892, 0.6192, 0.6192, 0.6342, 0.55, 0.6508, 0.6667, 0.6675, 0.735]
- scenario:
    simulator: onoff
    effect: 0.3
    planted: 60
  data: 30.926641
  power: [0.6867, 0.7, 0.6017, 0.6008, 0.6008, 0.7517, 0.5842, 0.7, 0.55, 0.4842]
- scenario:
    simulator: circular
    effect: 0.5
    planted: 60
  data: -125.13824
  power: [0.1333, 0.1333, 0.1, 0.0175, 0.0333, 0.0833, 0.0025, 0.1667, 0.0667, 0.0175]
scores:
  ordinary:
    data: -4.44452
    values:
      pair (0, 1): 0.099566847
      pair (0, 2): 0.002358627
      pair (0, 3): -0.017706165
      pair (0, 4): -0.0072387286
      pair (0, 5): 0.0049264629
      pair (1, 2): 5.4769009e-05
      pair (1, 3): 0.038542524
      pair (1, 4): 0.0086058805
      pair (1, 5): 0.036472779
      pair (2, 3): -0.003528181
      pair (2, 4): -0.00024883955
      pair (2, 5): 0.028828257
      pair (3, 4): 0.0027477281
      pair (3, 5): -0.0060532982
      pair (4, 5): 0.01723151
  ties:
    data: -4.377086
    values:
      pair (0, 1): .nan
      pair (0, 2): .nan
      pair (0, 3): .nan
      pair (0, 4): .nan
      pair (0, 5): .nan
      pair (1, 2): -0.0003597028
      pair (1, 3): 0.010340729
      pair (1, 4): 0.086447437
      pair (1, 5): 0.022316967
      pair (2, 3): 0.0033970825
      pair (2, 4): -0.00095407363
      pair (2, 5): 0.0016738139
      pair (3, 4): 0.0094671766
      pair (3, 5): 0.038479918
      pair (4, 5): 0.007124836
  separation:
    data: 6.331739
    values:
      pair (0, 1): -0.015547256
      pair (0, 2): -0.081712547
      pair (0, 3): -0.025149741
      pair (0, 4): 0.011700507
      pair (0, 5): -0.00059480109
      pair (1, 2): 0.031884046
      pair (1, 3): 0.013315115
      pair (1, 4): 0.048427425
      pair (1, 5): 0.0047876258
      pair (2, 3): 0.85350255
      pair (2, 4): 0.012875071
      pair (2, 5): 0.023542801
      pair (3, 4): 0.024623999
      pair (3, 5): 0.022075389
      pair (4, 5): 0.44807978
