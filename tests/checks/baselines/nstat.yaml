# Written by `jdebench check METHOD --baseline FILE --update`.
format: 1
method: nstat
settings:
  max_tied: 0.5
  vectors: groups
  group_size: 10
  resamples: 20
  resample_share: 0.75
  fisher: true
  order: shuffled
  standardize: none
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
  power: [0.0, 0.06, 0.021, 0.041, 0.081, 0.061, 0.0, 0.04, 0.041, 0.001]
- scenario:
    simulator: simu1
    effect: 0.2
    genes: 140
    changed: 40
  data: 60.973956
  power: [0.95, 0.475, 0.6038, 0.85, 0.675, 0.775, 0.625, 0.9012, 0.75, 0.7288]
- scenario:
    simulator: hub_loss
    effect: 0.3
    genes: 140
    changed: 20
  data: -71.664603
  power: [0.5525, 0.5025, 0.7, 0.6, 0.65, 0.3, 0.55, 0.35, 0.3575, 0.0]
scores:
  ordinary:
    data: -17.394286
    values:
      gene 0: 2.5001326
      gene 1: 3.1810674
      gene 2: 3.233886
      gene 3: 4.1454185
      gene 4: 4.0253199
      gene 5: 1.9304886
      gene 6: 2.617573
      gene 7: 4.0766303
      gene 8: 4.2033647
      gene 9: 3.8704865
      gene 10: 2.9037963
      gene 11: 3.9292774
      gene 12: 3.4153074
      gene 13: 2.5990941
      gene 14: 3.723909
      gene 15: 3.5990125
      gene 16: 2.5352221
      gene 17: 2.4360138
      gene 18: 3.7793076
      gene 19: 2.9716637
      gene 20: 2.6287682
      gene 21: 2.4531366
      gene 22: 3.3612753
      gene 23: 2.9630684
      gene 24: 3.2513625
      gene 25: 3.7307226
      gene 26: 2.6563236
      gene 27: 3.5542121
  ties:
    data: 0.494943
    values:
      gene 0: .nan
      gene 1: 1.6455547
      gene 2: 2.0923248
      gene 3: 2.426111
      gene 4: 2.2753276
      gene 5: 1.7846606
      gene 6: 2.9716791
      gene 7: 1.5662269
      gene 8: 2.4744196
      gene 9: 2.8033398
      gene 10: 2.1375704
      gene 11: 2.2405209
      gene 12: 2.4411994
      gene 13: 1.7068547
      gene 14: 1.9276304
      gene 15: 2.1713929
      gene 16: 2.4179129
      gene 17: 1.9252053
      gene 18: 2.1330591
      gene 19: 2.3771821
      gene 20: 2.358944
      gene 21: 2.3874593
      gene 22: 2.2578899
      gene 23: 2.2642307
      gene 24: 2.1492918
      gene 25: 2.6045608
      gene 26: 1.9001161
      gene 27: 2.1209185
  separation:
    data: 11.902675
    values:
      gene 0: 2.5741177
      gene 1: 2.6324551
      gene 2: 2.3791241
      gene 3: 2.3434322
      gene 4: 3.4158071
      gene 5: 4.2272576
      gene 6: 2.6388262
      gene 7: 1.5982744
      gene 8: 2.560391
      gene 9: 2.2382846
      gene 10: 2.1276704
      gene 11: 2.3567668
      gene 12: 2.6058752
      gene 13: 2.4096415
      gene 14: 2.1109954
      gene 15: 2.1615866
      gene 16: 2.659505
      gene 17: 2.6080577
      gene 18: 2.2678904
      gene 19: 2.8674079
      gene 20: 2.0812902
      gene 21: 2.2255011
      gene 22: 2.0064959
      gene 23: 2.7276182
      gene 24: 2.0556506
      gene 25: 2.674888
      gene 26: 2.8718489
      gene 27: 2.2201335
