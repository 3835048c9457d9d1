_target_: jdebench.methods.qda.pairs.qda_pairs
_about_: Cross-validated accuracy of quadratic discriminant analysis, for every pair.
folds: 10       # a number of stratified folds, or one fold id for each sample
ridge: 1.0e-8   # the least 1 - r^2 within a class
max_tied: 0.5   # leave unranked a gene with one value in more than this share of a class
