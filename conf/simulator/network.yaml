_target_: jdebench.simulators.network.network
_about_: A scale-free network in which edges are rewired or hubs are knocked down.
_label_: Network
_description_: >-
  In the {label} model, genes followed a Gaussian graphical model on a tree grown by preferential attachment
  [@barabasi1999], with unit variances and a correlation of ±{correlation} along each edge. In one class, a
  changed edge lacked a fraction {effect} (the effect size) of its correlation.
_details_:
  change=rewire: Of {edges} randomly chosen edges, half were weakened in one class and half in the other.
  change=knockdown: All edges of the {hubs} best-connected genes were weakened in one class.
  truth=direct: >-
    The changed edges were the true pairs; pairs whose correlation could change through them by {least_change}
    or more counted as neither true nor false.
  truth=indirect: >-
    The true pairs were the changed edges and the pairs whose correlation could change through them by
    {least_change} or more.
_parameter_labels_:
  edges: Rewired edges
  hubs: Hubs knocked down
  correlation: Correlation along an edge
