_target_: jdebench.methods.tsp.tsp
_about_: Top scoring pair; how much the chance that one gene exceeds the other differs between classes.
_label_: TSP
_style_: ["#004444", "*", "--"]
_description_: >-
  {label}, the top-scoring pair statistic [@geman2004; @xu2005], is the absolute difference between the
  classes in the probability that one gene is expressed below the other.
