# Written by `jdebench check METHOD --baseline FILE --update`.
format: 1
method: rewiring
settings:
  max_tied: 0.5
  max_factors: 20
  partners: 20
  standardize: within
  pfer: 1.0
  count_observed: true
  robust: false
tolerance: 1.0e-05
replicates: 10
scenarios:
- scenario:
    simulator: gap
    effect: 0.3
    planted: 25
  data: -5.826975
  power: [0.04, 0.06, 0.04, 0.02, 0.0, 0.06, 0.04, 0.1, 0.08, 0.02]
- scenario:
    simulator: simu1
    effect: 0.2
    genes: 140
    changed: 40
  data: 60.973956
  power: [1.0, 0.925, 0.975, 0.975, 1.0, 0.9512, 0.9275, 1.0, 0.9025, 0.925]
- scenario:
    simulator: hub_loss
    effect: 0.3
    genes: 140
    changed: 20
  data: -71.664603
  power: [0.75, 0.65, 0.85, 0.85, 0.5, 0.4, 0.5525, 0.55, 0.6, 0.1025]
scores:
  ordinary:
    data: -17.394286
    values:
      gene 0: 0.9013124
      gene 1: 0.8343001
      gene 2: 2.5795039
      gene 3: 2.9629691
      gene 4: 0.98597686
      gene 5: 1.7328579
      gene 6: 0.51860256
      gene 7: 4.026006
      gene 8: 2.9626278
      gene 9: 1.4645893
      gene 10: 1.2399705
      gene 11: 3.0258012
      gene 12: 1.6676485
      gene 13: 0.98914773
      gene 14: 1.8087548
      gene 15: 3.3099799
      gene 16: 0.97643163
      gene 17: 1.134296
      gene 18: 3.3800258
      gene 19: 1.6401597
      gene 20: 1.1481471
      gene 21: 0.89915873
      gene 22: 1.7470783
      gene 23: 1.5411688
      gene 24: 2.0770763
      gene 25: 1.448606
      gene 26: 1.2741857
      gene 27: 2.7212551
  ties:
    data: 0.494943
    values:
      gene 0: .nan
      gene 1: 1.4184453
      gene 2: 0.24015002
      gene 3: 2.952904
      gene 4: 0.23286778
      gene 5: 0.37913047
      gene 6: 1.8717256
      gene 7: 0.91573421
      gene 8: 0.75652965
      gene 9: 1.7570016
      gene 10: 0.89171179
      gene 11: 1.1427578
      gene 12: 0.49499492
      gene 13: 0.92982155
      gene 14: 0.8700559
      gene 15: 0.72024552
      gene 16: 0.73715936
      gene 17: 0.72152694
      gene 18: 0.40329766
      gene 19: 0.62357355
      gene 20: 1.5276969
      gene 21: 0.62548247
      gene 22: 1.0587551
      gene 23: 0.9278696
      gene 24: 0.46853273
      gene 25: 1.7843184
      gene 26: 0.29707266
      gene 27: 0.50982649
  separation:
    data: 11.902675
    values:
      gene 0: 1.6416971
      gene 1: 0.58852926
      gene 2: 0.81187511
      gene 3: 1.2261267
      gene 4: 0.63895261
      gene 5: 4.0425758
      gene 6: 1.5978452
      gene 7: 0.38786414
      gene 8: 1.04518
      gene 9: 0.67478734
      gene 10: 0.5879742
      gene 11: 0.54200105
      gene 12: 0.62333672
      gene 13: 1.3701365
      gene 14: 0.57176946
      gene 15: 1.1498253
      gene 16: 1.151631
      gene 17: 1.5249039
      gene 18: 1.1799638
      gene 19: 1.9124634
      gene 20: 1.2395299
      gene 21: 0.43817033
      gene 22: 0.65959765
      gene 23: 0.78016802
      gene 24: 0.52063202
      gene 25: 0.95752339
      gene 26: 1.3904432
      gene 27: 0.68035895
