_target_: jdebench.methods.qda.pairs.qda_pairs
_about_: Cross-validated accuracy of quadratic discriminant analysis, for every pair.
