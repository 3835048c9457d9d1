_target_: jdebench.simulators.vshape.vshape
_about_: One class fills a wedge (Arevalillo 2011).
_label_: V-shape
_description_: >-
  In the {label} model [@arevalillo2011], a planted pair (x, y) was uniform on a rectangle of half-width
  {half_width} and height {height}, with one class in the wedge y > |x| and the other outside it. Each
  sample was drawn from its own class's region with probability {effect} (the effect size), and otherwise
  from the equal mixture of both classes.
