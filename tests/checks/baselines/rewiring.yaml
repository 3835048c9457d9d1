# Written by `jdebench check METHOD --baseline FILE --update`.
format: 1
method: rewiring
settings:
  max_tied: 0.5
  max_factors: 20
  standardize: within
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
  power: [0.06, 0.04, 0.06, 0.08, 0.0, 0.06, 0.041, 0.08, 0.06, 0.02]
- scenario:
    simulator: simu1
    effect: 0.2
    genes: 140
    changed: 40
  data: 60.973956
  power: [1.0, 0.925, 0.95, 0.975, 1.0, 0.975, 0.9275, 1.0, 0.8788, 0.925]
- scenario:
    simulator: hub_loss
    effect: 0.3
    genes: 140
    changed: 20
  data: -71.664603
  power: [0.8, 0.6, 0.85, 0.85, 0.51, 0.4, 0.55, 0.55, 0.65, 0.15]
scores:
  ordinary:
    data: -17.394286
    values:
      gene 0: 0.68243389
      gene 1: 0.77980882
      gene 2: 2.3469113
      gene 3: 3.0488205
      gene 4: 0.65480146
      gene 5: 1.529526
      gene 6: 0.39386656
      gene 7: 4.0905936
      gene 8: 3.0477472
      gene 9: 1.2527652
      gene 10: 0.96076364
      gene 11: 2.7182314
      gene 12: 1.5212892
      gene 13: 0.75039881
      gene 14: 1.8236097
      gene 15: 3.387998
      gene 16: 0.26436144
      gene 17: 0.97832903
      gene 18: 3.4565138
      gene 19: 1.5997735
      gene 20: 0.93105272
      gene 21: 0.87701806
      gene 22: 1.7725531
      gene 23: 1.5870031
      gene 24: 2.0856137
      gene 25: 1.5126632
      gene 26: 1.2939306
      gene 27: 2.8108056
  ties:
    data: 0.494943
    values:
      gene 0: .nan
      gene 1: 1.2688241
      gene 2: 0.19505894
      gene 3: 2.5816503
      gene 4: 0.16499835
      gene 5: 0.31582664
      gene 6: 1.8308667
      gene 7: 0.86102192
      gene 8: 0.66707676
      gene 9: 1.7567592
      gene 10: 0.8338593
      gene 11: 1.0910224
      gene 12: 0.42369457
      gene 13: 0.93318242
      gene 14: 0.7208727
      gene 15: 0.65735823
      gene 16: 0.69793314
      gene 17: 0.65403696
      gene 18: 0.1696931
      gene 19: 0.59765886
      gene 20: 1.53479
      gene 21: 0.43797647
      gene 22: 0.81833828
      gene 23: 0.76703765
      gene 24: 0.38800018
      gene 25: 1.6198709
      gene 26: 0.26299208
      gene 27: 0.40997971
  separation:
    data: 11.902675
    values:
      gene 0: 1.7052447
      gene 1: 0.12125186
      gene 2: 0.80525175
      gene 3: 1.2910613
      gene 4: 0.24368703
      gene 5: 4.1058648
      gene 6: 1.4521296
      gene 7: 0.18099254
      gene 8: 0.85119012
      gene 9: 0.51705776
      gene 10: 0.048290866
      gene 11: 0.039648191
      gene 12: 0.27326769
      gene 13: 1.1577163
      gene 14: 0.33353706
      gene 15: 1.084103
      gene 16: 0.95909719
      gene 17: 1.3559987
      gene 18: 1.1701282
      gene 19: 2.0120847
      gene 20: 1.2443531
      gene 21: 0.14047222
      gene 22: 0.53365486
      gene 23: 0.60719012
      gene 24: 0.4293882
      gene 25: 0.47885834
      gene 26: 1.4139694
      gene 27: 0.1973625
