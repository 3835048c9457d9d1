_target_: jdebench.simulators.onoff.onoff
_about_: A correlation that changes sign with the class (Dettling 2005), or from r0 to r1.
_label_: On/off
_description_: >-
  In the {label} model [@dettling2005], a planted pair was standard bivariate normal with a different
  correlation in each class.
_details_:
  r0=null: The two correlations were +r and −r, where the effect size r was {effect}.
  r0: >-
    The two correlations were {r0} and {r1} at full strength, and the effect size ({effect}) was the fraction of
    their difference that was present.
_parameter_labels_:
  r0: Correlation in class 0
  r1: Correlation in class 1
