_target_: jdebench.methods.rewiring.score.rewiring
_about_: A change in how a gene follows the main axes of co-expression (our own).
