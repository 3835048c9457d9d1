_target_: jdebench.methods.qda.pairs.qda_pairs
_about_: Cross-validated accuracy of quadratic discriminant analysis, for every pair.
_label_: QDA (all pairs)
_style_: ["#557744", "P", "-"]
_description_: >-
  {label} scores a pair by the cross-validated accuracy of quadratic discriminant analysis, with {folds}
  stratified folds [@arevalillo2011].
_parameter_labels_:
  folds: Cross-validation folds
