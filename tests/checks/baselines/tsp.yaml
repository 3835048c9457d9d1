# Written by `jdebench check METHOD --baseline FILE --update`.
format: 1
method: tsp
settings: {}
tolerance: 1.0e-05
replicates: 10
scenarios:
- scenario:
    simulator: gap
    effect: 0.2
    planted: 60
  data: 4.495029
  power: [0.6837, 0.5442, 0.7921, 0.8175, 0.771, 0.85, 0.8508, 0.6042, 0.7171, 0.7513]
- scenario:
    simulator: onoff
    effect: 0.3
    planted: 60
  data: 30.926641
  power: [0.0333, 0.0667, 0.05, 0.0754, 0.05, 0.0058, 0.0171, 0.0667, 0.05, 0.1254]
- scenario:
    simulator: circular
    effect: 0.5
    planted: 60
  data: -125.13824
  power: [0.0284, 0.0445, 0.05, 0.0585, 0.0167, 0.0058, 0.0667, 0.0167, 0.0804, 0.0333]
scores:
  ordinary:
    data: -4.44452
    values:
      pair (0, 1): 0.045454545
      pair (0, 2): 0.22377622
      pair (0, 3): 0.076923077
      pair (0, 4): 0.24475524
      pair (0, 5): 0.17482517
      pair (1, 2): 0.013986014
      pair (1, 3): 0.16083916
      pair (1, 4): 0.20629371
      pair (1, 5): 0.076923077
      pair (2, 3): 0.19230769
      pair (2, 4): 0.097902098
      pair (2, 5): 0.094405594
      pair (3, 4): 0.24475524
      pair (3, 5): 0.12937063
      pair (4, 5): 0.19230769
  ties:
    data: -4.377086
    values:
      pair (0, 1): 0.16783217
      pair (0, 2): 0.10664336
      pair (0, 3): 0.09965035
      pair (0, 4): 0.033216783
      pair (0, 5): 0.038461538
      pair (1, 2): 0.27447552
      pair (1, 3): 0.089160839
      pair (1, 4): 0.12937063
      pair (1, 5): 0.08041958
      pair (2, 3): 0.0
      pair (2, 4): 0.11538462
      pair (2, 5): 0.061188811
      pair (3, 4): 0.14160839
      pair (3, 5): 0.0034965035
      pair (4, 5): 0.083916084
  separation:
    data: 6.331739
    values:
      pair (0, 1): 0.91608392
      pair (0, 2): 0.83216783
      pair (0, 3): 0.87762238
      pair (0, 4): 0.95454545
      pair (0, 5): 1.0
      pair (1, 2): 0.1013986
      pair (1, 3): 0.14335664
      pair (1, 4): 0.12937063
      pair (1, 5): 0.006993007
      pair (2, 3): 1.0
      pair (2, 4): 0.3986014
      pair (2, 5): 0.23776224
      pair (3, 4): 0.14335664
      pair (3, 5): 0.17482517
      pair (4, 5): 0.013986014
