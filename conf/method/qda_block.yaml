_target_: jdebench.methods.qda.block.qda_block
_about_: Arevalillo and Navarro's search; QDA on pairs of gene blocks, then on the pairs inside the best.
block_size: 5   # genes in a block; each class needs more than twice as many in every training set
keep: 6         # how many of the best pairs of blocks are searched
set_aside: 0    # first remove this many genes that a random forest ranks highest (the paper: 100)
trees: 5000     # the size of that forest
folds: 10       # a number of stratified folds, or one fold id for each sample
ridge: 1.0e-8   # the least share of a gene's class variance that the others may leave unexplained
max_tied: 0.5   # leave unranked a gene with one value in more than this share of a class
