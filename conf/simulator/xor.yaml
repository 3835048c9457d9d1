_target_: jdebench.simulators.xor.xor
_about_: The classes take opposite quadrants (Arevalillo 2011).
_label_: XOR
_description_: >-
  In the {label} model [@arevalillo2011], a planted pair was uniform on a square of half-width {half_width},
  and each class occupied two opposite quadrants. Each sample was drawn from its own class's region with
  probability {effect} (the effect size), and otherwise from the equal mixture of both classes.
