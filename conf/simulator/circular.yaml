_target_: jdebench.simulators.circular.circular
_about_: One class surrounds the other (Arevalillo 2011).
_label_: Circular
_description_: >-
  In the {label} model [@arevalillo2011], a planted pair was standard bivariate normal, with one class
  inside a circle of radius {radius} and the other outside it. Each sample was drawn from its own class's
  region with probability {effect} (the effect size), and otherwise from the equal mixture of both classes.
