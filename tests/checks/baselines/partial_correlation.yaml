# Written by `jdebench check METHOD --baseline FILE --update`.
format: 1
method: partial_correlation
settings:
  shrinkage: null
  rescale: true
  max_tied: 0.5
  robust: false
tolerance: 1.0e-05
replicates: 10
scenarios:
- scenario:
    simulator: gap
    effect: 0.2
    planted: 60
  data: 4.495029
  power: [0.0333, 0.0333, 0.0175, 0.0333, 0.1167, 0.1167, 0.1333, 0.0508, 0.0342, 0.05]
- scenario:
    simulator: onoff
    effect: 0.3
    planted: 60
  data: 30.926641
  power: [0.6533, 0.6833, 0.6358, 0.6533, 0.5725, 0.75, 0.6342, 0.7358, 0.5667, 0.5183]
- scenario:
    simulator: circular
    effect: 0.5
    planted: 60
  data: -125.13824
  power: [0.1008, 0.1, 0.0842, 0.0175, 0.0167, 0.0342, 0.0167, 0.1508, 0.05, 0.0333]
scores:
  ordinary:
    data: -4.44452
    values:
      pair (0, 1): 2.5232767
      pair (0, 2): 0.21567178
      pair (0, 3): 0.091540463
      pair (0, 4): 0.070828026
      pair (0, 5): 0.56971813
      pair (1, 2): 0.092814931
      pair (1, 3): 1.6868992
      pair (1, 4): 0.52223085
      pair (1, 5): 1.5135957
      pair (2, 3): 0.077493086
      pair (2, 4): 0.07094594
      pair (2, 5): 1.4332595
      pair (3, 4): 0.47515031
      pair (3, 5): 0.22635142
      pair (4, 5): 1.37161
  ties:
    data: -4.377086
    values:
      pair (0, 1): .nan
      pair (0, 2): .nan
      pair (0, 3): .nan
      pair (0, 4): .nan
      pair (0, 5): .nan
      pair (1, 2): 0.092783242
      pair (1, 3): 0.96560616
      pair (1, 4): 1.9950109
      pair (1, 5): 0.86403381
      pair (2, 3): 0.43675931
      pair (2, 4): 0.0030218471
      pair (2, 5): 0.051594
      pair (3, 4): 0.84426093
      pair (3, 5): 1.5687583
      pair (4, 5): 0.052247083
  separation:
    data: 6.331739
    values:
      pair (0, 1): 0.0024630654
      pair (0, 2): 0.16986317
      pair (0, 3): 0.070218926
      pair (0, 4): 0.29612534
      pair (0, 5): 0.34303085
      pair (1, 2): 0.0098005481
      pair (1, 3): 0.31766775
      pair (1, 4): 0.55081675
      pair (1, 5): 0.15998987
      pair (2, 3): 0.2578458
      pair (2, 4): 0.015252964
      pair (2, 5): 0.32312237
      pair (3, 4): 0.15637358
      pair (3, 5): 0.25870934
      pair (4, 5): 3.1476272
