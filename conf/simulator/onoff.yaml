_target_: jdebench.simulators.onoff.onoff
_about_: A correlation that changes sign with the class (Dettling 2005).
_label_: On/off
_description_: >-
  In the {label} model [@dettling2005], a planted pair was standard bivariate normal with correlation +r in
  one class and −r in the other, where the effect size r was {effect}.
_parameter_labels_:
  effect: Effect size (correlation ±r)
