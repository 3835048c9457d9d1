_about_: Dettling et al. 2005, Figures 1 and 7, CorScor against logistic regression on simulated pairs.
simulator: gap
replicates: 20  # the paper has one, of 100 pairs
sweep:
  simulator.effect: [0.1, 0.2, 0.3, 0.4, 0.5]
grids:
  - {name: gap, simulator: gap, methods: [corscor_gap, logistic_gap]}
  - {name: onoff, simulator: onoff, methods: [corscor_onoff, logistic_onoff]}
analyses:
  figure_1:
    _target_: jdebench.papers.dettling2005.power.artificial_examples
    examples:  # the paper gives no model; these match its description
      Substitution: {simulator: substitution, effect: 0.3, correlation: -0.97, n0: 40, n1: 40}
      On/off: {simulator: xor, effect: 0.9, half_width: 1.5}
  figure_7:
    _target_: jdebench.papers.dettling2005.power.roc_by_effect
  claims:
    _target_: jdebench.papers.published.against_study
    title: Claims on Figure 7
    text: >-
      The paper shows curves and no numbers, so its prose is compared, read as bounds on the AUROC. Slight shifts
      are 0.1 and 0.2, and moderate to large ones 0.3 to 0.5. Equal, or only slightly different, is within 0.05.
      Good power is an AUROC of 0.9.
    common: {metric: auroc}
    claims:
      - says: "gap {effect}: logistic is better (minus CorScor)"
        simulator: gap
        effect: [0.1, 0.2]
        method: logistic_gap
        minus: {method: corscor_gap}
        at_least: 0
      - says: "gap {effect}: they are equal (logistic minus CorScor)"
        simulator: gap
        effect: [0.3, 0.4, 0.5]
        method: logistic_gap
        minus: {method: corscor_gap}
        at_least: -0.05
        at_most: 0.05
      - says: "onoff {effect}: they differ slightly (logistic minus CorScor)"
        simulator: onoff
        effect: [0.1, 0.2, 0.3, 0.4, 0.5]
        method: logistic_onoff
        minus: {method: corscor_onoff}
        at_least: -0.05
        at_most: 0.05
      - says: "{simulator} {effect}: {method} has good power"
        simulator: [gap, gap, onoff, onoff]
        method: [corscor_gap, logistic_gap, corscor_onoff, logistic_onoff]
        effect: 0.5
        at_least: 0.9
