# Written by `jdebench check METHOD --baseline FILE --update`.
format: 1
method: wilcoxon
settings:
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
  power: [0.651, 0.561, 0.6615, 0.501, 0.54, 0.554, 0.6815, 0.5505, 0.661, 0.58]
- scenario:
    simulator: simu1
    effect: 0.2
    genes: 140
    changed: 40
  data: 60.973956
  power: [0.1506, 0.0013, 0.0513, 0.0, 0.0013, 0.0006, 0.05, 0.05, 0.075, 0.0013]
- scenario:
    simulator: hub_loss
    effect: 0.3
    genes: 140
    changed: 20
  data: -71.664603
  power: [0.05, 0.05, 0.0263, 0.05, 0.0, 0.0, 0.15, 0.05, 0.15, 0.0]
scores:
  ordinary:
    data: -17.394286
    values:
      gene 0: 0.31037435
      gene 1: 3.1244352
      gene 2: 0.91043144
      gene 3: 0.26899111
      gene 4: 0.72420682
      gene 5: 0.10345812
      gene 6: 2.1726205
      gene 7: 0.7035152
      gene 8: 1.4484136
      gene 9: 0.16553299
      gene 10: 0.57936546
      gene 11: 2.7519859
      gene 12: 1.262189
      gene 13: 0.66213195
      gene 14: 1.9863959
      gene 15: 0.43452409
      gene 16: 0.66213195
      gene 17: 0.64144033
      gene 18: 0.3517576
      gene 19: 2.3174618
      gene 20: 1.6967131
      gene 21: 0.39314085
      gene 22: 2.4002283
      gene 23: 0.80697332
      gene 24: 0.39314085
      gene 25: 2.5036864
      gene 26: 2.5243781
      gene 27: 1.4897969
  ordinary, p-values:
    data: -17.394286
    values:
      gene 0: 0.76627931
      gene 1: 0.0014250785
      gene 2: 0.37145626
      gene 3: 0.79777521
      gene 4: 0.47884239
      gene 5: 0.92651911
      gene 6: 0.029667337
      gene 7: 0.49171959
      gene 8: 0.15165922
      gene 9: 0.87783365
      gene 10: 0.57265088
      gene 11: 0.0053519144
      gene 12: 0.21275523
      gene 13: 0.51801105
      gene 14: 0.047476103
      gene 15: 0.67422189
      gene 16: 0.51801105
      gene 17: 0.53141905
      gene 18: 0.73515787
      gene 19: 0.020052881
      gene 20: 0.091891494
      gene 21: 0.70445725
      gene 22: 0.015862978
      gene 23: 0.42918793
      gene 24: 0.70445725
      gene 25: 0.011703343
      gene 26: 0.010996087
      gene 27: 0.14007005
  ties:
    data: 0.494943
    values:
      gene 0: 0.28602843
      gene 1: 0.99591719
      gene 2: 1.6974988
      gene 3: 1.4786171
      gene 4: 1.2702273
      gene 5: 0.95361916
      gene 6: 0.20183735
      gene 7: 1.0375881
      gene 8: 0.6180301
      gene 9: 0.042408432
      gene 10: 0.095272462
      gene 11: 0.98353245
      gene 12: 0.71879558
      gene 13: 0.27828448
      gene 14: 1.4310399
      gene 15: 0.82696443
      gene 16: 0.952427
      gene 17: 0.466174
      gene 18: 0.15170314
      gene 19: 1.6728472
      gene 20: 0.69908196
      gene 21: 0.15929971
      gene 22: 0.53092312
      gene 23: 0.6354929
      gene 24: 0.24521507
      gene 25: 1.5846444
      gene 26: 1.3249237
      gene 27: 0.17054508
  ties, p-values:
    data: 0.494943
    values:
      gene 0: 0.7853083
      gene 1: 0.32446577
      gene 2: 0.091624621
      gene 3: 0.14208914
      gene 4: 0.20779851
      gene 5: 0.34566894
      gene 6: 0.84835767
      gene 7: 0.30442022
      gene 8: 0.54360247
      gene 9: 0.9746265
      gene 10: 0.93251052
      gene 11: 0.33057475
      gene 12: 0.47880551
      gene 13: 0.78902168
      gene 14: 0.15547974
      gene 15: 0.41429294
      gene 16: 0.34627227
      gene 17: 0.64869265
      gene 18: 0.88797485
      gene 19: 0.096474255
      gene 20: 0.49114439
      gene 21: 0.88180636
      gene 22: 0.60285125
      gene 23: 0.53203581
      gene 24: 0.81455527
      gene 25: 0.11548532
      gene 26: 0.18873709
      gene 27: 0.87297087
  separation:
    data: 11.902675
    values:
      gene 0: 5.9178043
      gene 1: 0.62074871
      gene 2: 2.6899111
      gene 3: 1.1794225
      gene 4: 1.7174048
      gene 5: 0.80697332
      gene 6: 0.60005708
      gene 7: 2.2346953
      gene 8: 2.3381535
      gene 9: 0.020691624
      gene 10: 1.427722
      gene 11: 0.62074871
      gene 12: 0.41383247
      gene 13: 0.86904819
      gene 14: 0.64144033
      gene 15: 1.096656
      gene 16: 1.0552728
      gene 17: 0.082766494
      gene 18: 0.22760786
      gene 19: 0.26899111
      gene 20: 1.758788
      gene 21: 1.8622461
      gene 22: 0.16553299
      gene 23: 0.88973981
      gene 24: 0.41383247
      gene 25: 0.020691624
      gene 26: 0.62074871
      gene 27: 0.41383247
  separation, p-values:
    data: 11.902675
    values:
      gene 0: 7.3030929e-14
      gene 1: 0.54499745
      gene 2: 0.0065548742
      gene 3: 0.24487093
      gene 4: 0.08790031
      gene 5: 0.42918793
      gene 6: 0.55874264
      gene 7: 0.025154287
      gene 8: 0.018925455
      gene 9: 0.99182424
      gene 10: 0.15771556
      gene 11: 0.54499745
      gene 12: 0.68927872
      gene 13: 0.39395806
      gene 14: 0.53141905
      gene 15: 0.28017484
      gene 16: 0.29903934
      gene 17: 0.94281682
      gene 18: 0.82959744
      gene 19: 0.79777521
      gene 20: 0.080329701
      gene 21: 0.063661015
      gene 22: 0.87783365
      gene 23: 0.38260772
      gene 24: 0.68927872
      gene 25: 0.99182424
      gene 26: 0.54499745
      gene 27: 0.68927872
