_target_: jdebench.methods.wilcoxon.wilcoxon
_about_: Rank-sum test of each gene alone, the univariate comparator of Hu et al. 2009.
