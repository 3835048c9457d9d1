_target_: jdebench.simulators.onoff.onoff
_about_: A correlation that changes sign with the class (Dettling 2005), or from r0 to r1.
_label_: On/off
_description_: >-
  In the {label} model [@dettling2005], a planted pair was standard bivariate normal with correlation +r in
  one class and −r in the other, where the effect size r was {effect}.
_details_:
  r0: >-
    Where two correlations were given, the classes had {r0} and {r1} instead, and the effect size was the
    fraction of that difference that was present.
_parameter_labels_:
  r0: Correlation in class 0
  r1: Correlation in class 1
  effect: Effect size (correlation ±r)
