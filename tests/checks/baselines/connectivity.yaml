# Written by `jdebench check METHOD --baseline FILE --update`.
format: 1
method: connectivity
settings:
  max_tied: 0.5
  power: 6
  relative: false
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
  power: [0.06, 0.02, 0.08, 0.06, 0.02, 0.08, 0.04, 0.0, 0.1, 0.12]
- scenario:
    simulator: simu1
    effect: 0.2
    genes: 140
    changed: 40
  data: 60.973956
  power: [0.95, 0.775, 0.875, 0.925, 0.9, 0.825, 0.4012, 0.95, 0.7762, 0.8]
- scenario:
    simulator: hub_loss
    effect: 0.3
    genes: 140
    changed: 20
  data: -71.664603
  power: [0.25, 0.15, 0.3, 0.55, 0.2, 0.0, 0.0025, 0.0, 0.15, 0.0]
scores:
  ordinary:
    data: -17.394286
    values:
      gene 0: 0.049430367
      gene 1: 0.06697259
      gene 2: 0.042711806
      gene 3: 0.06983573
      gene 4: 0.40478517
      gene 5: 0.002160288
      gene 6: 0.017417346
      gene 7: 0.10271835
      gene 8: 0.0082875417
      gene 9: 0.13117464
      gene 10: 0.094326745
      gene 11: 0.377245
      gene 12: 0.060994772
      gene 13: 0.05875232
      gene 14: 0.048928943
      gene 15: 0.36894071
      gene 16: 0.012684533
      gene 17: 0.046060199
      gene 18: 0.21373239
      gene 19: 0.59744776
      gene 20: 0.016680222
      gene 21: 0.040783478
      gene 22: 0.24762306
      gene 23: 0.14932103
      gene 24: 0.042516191
      gene 25: 0.17995098
      gene 26: 0.081619115
      gene 27: 0.44078916
  ties:
    data: 0.494943
    values:
      gene 0: .nan
      gene 1: 0.0055521792
      gene 2: 0.01232098
      gene 3: 0.075133466
      gene 4: 0.0051333292
      gene 5: 0.012589463
      gene 6: 0.021981387
      gene 7: 0.0349562
      gene 8: 0.010545779
      gene 9: 0.13808705
      gene 10: 0.036558235
      gene 11: 0.0076610388
      gene 12: 0.042547056
      gene 13: 0.00086673587
      gene 14: 0.052233735
      gene 15: 0.017416159
      gene 16: 0.019107582
      gene 17: 0.027573883
      gene 18: 0.037208106
      gene 19: 0.00838421
      gene 20: 0.01221622
      gene 21: 0.044375981
      gene 22: 0.025745733
      gene 23: 0.083072352
      gene 24: 0.01022568
      gene 25: 0.073721727
      gene 26: 0.0039909282
      gene 27: 0.0072420318
  separation:
    data: 11.902675
    values:
      gene 0: 0.014490759
      gene 1: 0.018305479
      gene 2: 0.017855666
      gene 3: 0.014728449
      gene 4: 0.035912612
      gene 5: 0.07346419
      gene 6: 0.023619903
      gene 7: 0.018424348
      gene 8: 0.060775302
      gene 9: 0.01910792
      gene 10: 0.023755244
      gene 11: 0.011851126
      gene 12: 0.038218421
      gene 13: 0.014541082
      gene 14: 0.037153493
      gene 15: 0.010520236
      gene 16: 0.038016772
      gene 17: 0.033272949
      gene 18: 0.00029780374
      gene 19: 0.11172191
      gene 20: 0.0025349189
      gene 21: 0.028128988
      gene 22: 0.003061313
      gene 23: 0.0095789679
      gene 24: 0.031031416
      gene 25: 0.025043028
      gene 26: 0.017759821
      gene 27: 0.022306333
