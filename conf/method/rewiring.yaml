_target_: jdebench.methods.rewiring.score.rewiring
_about_: A change in how a gene follows the main axes of co-expression, or its closest partners (our own).
_label_: Rewiring
_style_: ["#aa7722", "s", "--"]
_description_: >-
  {label} measures the change between the classes in a gene's partial correlations with at most
  {max_factors} rotated principal components of the rank-transformed data, and in its correlations with its
  {partners} most correlated genes.
_parameter_labels_:
  max_factors: Most principal components
  partners: Partners per gene
