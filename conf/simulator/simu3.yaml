_target_: jdebench.simulators.simu3.simu3
_about_: A module planted in a real matrix, or in a synthetic stand-in (Hu 2009).
_label_: SIMU3
_description_: >-
  In the {label} model [@hu2009], the samples of a base matrix were split at random into two classes and
  standardised within each. In one class, {changed} genes then took a fraction {effect} of their variance
  (the effect size) from a shared normal factor.
_details_:
  base: >-
    The base matrix was {base}.
  base=null: >-
    The base matrix was synthetic, with {factors} normal factors.
_parameter_labels_:
  changed: Changed genes
