_target_: jdebench.methods.qda.block.qda_block
_about_: Arevalillo and Navarro's search; QDA on pairs of gene blocks, then on the pairs inside the best.
_label_: QDA (block search)
_style_: ["#77bb99", "X", "--"]
_description_: >-
  {label} [@arevalillo2011] cuts the genes into blocks of {block_size}, ranks all pairs of blocks by the
  cross-validated error of quadratic discriminant analysis with {folds} folds, and scores the gene pairs
  within the best {keep} in the same way.
_details_:
  set_aside: >-
    The {set_aside} genes ranked highest by a random forest of {trees} trees were first set aside.
_parameter_labels_:
  block_size: Genes per block
  keep: Pairs of blocks kept
