_target_: jdebench.methods.connectivity.connectivity
_about_: A change in a gene's connectivity in a weighted co-expression network (Fuller et al. 2007).
_label_: Connectivity
_description_: >-
  {label} is the absolute difference between the classes in the sum of a gene's absolute correlations with all
  other genes, each raised to the power {power} [@fuller2007].
_details_:
  relative=true: >-
    Each sum was first divided by the largest in its class.
_parameter_labels_:
  power: Soft-threshold power
