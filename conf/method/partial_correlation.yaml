_target_: jdebench.methods.partial_correlation.partial_correlation
_about_: A change in shrunk partial correlation, given all other genes (Schäfer and Strimmer 2005).
_label_: Partial correlation
_description_: >-
  {label} given all other genes was estimated in each class from a correlation matrix shrunk toward the
  identity [@schafer2005], and compared between the classes by its absolute difference.
_details_:
  shrinkage: >-
    The shrinkage was fixed at {shrinkage}.
  rescale=true: >-
    Each class's partial correlations were first rescaled to the root mean square of the sample correlations
    of independent genes, and the difference was divided by its standard error.
_parameter_labels_:
  shrinkage: Shrinkage
