_target_: jdebench.methods.corscor.corscor_gap
_about_: Parallel, offset classes (Dettling 2005).
alpha: 1.5 # weight of the overall correlation
correlation: pearson # or spearman
