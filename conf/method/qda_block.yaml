_target_: jdebench.methods.qda.block.qda_block
_about_: Arevalillo and Navarro's search; QDA on pairs of gene blocks, then on the pairs inside the best.
