# Written by `jdebench check METHOD --baseline FILE --update`.
format: 1
method: rewiring
settings:
  max_tied: 0.5
  max_factors: 20
  pfer: 1.0
  count_observed: true
tolerance: 1.0e-05
replicates: 10
scenarios:
- scenario:
    simulator: gap
    effect: 0.3
    planted: 25
  data: -5.826975
  power: [0.04, 0.08, 0.1, 0.04, 0.04, 0.08, 0.02, 0.08, 0.02, 0.02]
- scenario:
    simulator: simu1
    effect: 0.2
    genes: 140
    changed: 40
  data: 60.973956
  power: [1.0, 0.925, 0.975, 0.975, 1.0, 0.975, 0.9275, 1.0, 0.9025, 0.925]
- scenario:
    simulator: hub_loss
    effect: 0.3
    genes: 140
    changed: 20
  data: -71.664603
  power: [0.8, 0.6, 0.85, 0.85, 0.5, 0.3, 0.55, 0.305, 0.65, 0.0025]
scores:
  ordinary:
    data: -17.394286
    values:
      gene 0: 0.73879566
      gene 1: 0.65179529
      gene 2: 2.4481751
      gene 3: 3.2420693
      gene 4: 0.53292526
      gene 5: 1.5387698
      gene 6: 0.28320557
      gene 7: 4.092982
      gene 8: 3.1071854
      gene 9: 1.2112849
      gene 10: 0.93217002
      gene 11: 2.559261
      gene 12: 1.5675129
      gene 13: 0.88600646
      gene 14: 1.7396366
      gene 15: 3.3834922
      gene 16: 0.27985617
      gene 17: 1.0757682
      gene 18: 3.3860051
      gene 19: 1.5123865
      gene 20: 0.67857974
      gene 21: 0.96838334
      gene 22: 1.6553344
      gene 23: 1.5763732
      gene 24: 1.9907167
      gene 25: 1.4318969
      gene 26: 1.2676272
      gene 27: 2.6771399
  ties:
    data: 0.494943
    values:
      gene 0: .nan
      gene 1: 1.2079887
      gene 2: 0.30271751
      gene 3: 2.4818007
      gene 4: 0.11284022
      gene 5: 0.34438954
      gene 6: 1.9397879
      gene 7: 0.85917971
      gene 8: 0.477726
      gene 9: 1.7384735
      gene 10: 0.80582472
      gene 11: 1.2040385
      gene 12: 0.39554896
      gene 13: 0.92356004
      gene 14: 0.82245316
      gene 15: 0.6162568
      gene 16: 0.75052554
      gene 17: 0.69793464
      gene 18: 0.089812792
      gene 19: 0.50257638
      gene 20: 1.5124254
      gene 21: 0.26954794
      gene 22: 0.71945456
      gene 23: 0.64302862
      gene 24: 0.30946178
      gene 25: 1.6098596
      gene 26: 0.37002426
      gene 27: 0.33764504
  separation:
    data: 11.902675
    values:
      gene 0: 1.8932783
      gene 1: 0.24337418
      gene 2: 0.80702383
      gene 3: 1.1050729
      gene 4: 0.98073944
      gene 5: 3.8806816
      gene 6: 1.3404328
      gene 7: 0.1311614
      gene 8: 1.0022291
      gene 9: 0.98786923
      gene 10: 0.033445068
      gene 11: 0.21996942
      gene 12: 0.56296192
      gene 13: 0.91287395
      gene 14: 0.044707171
      gene 15: 0.86519327
      gene 16: 0.96814467
      gene 17: 1.7734656
      gene 18: 1.1942978
      gene 19: 1.650109
      gene 20: 0.93261429
      gene 21: 0.32857554
      gene 22: 0.34582148
      gene 23: 0.22836143
      gene 24: 0.53266703
      gene 25: 1.2565778
      gene 26: 1.5702285
      gene 27: 0.31072916
