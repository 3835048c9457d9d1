_target_: jdebench.methods.wilcoxon.wilcoxon
_about_: Rank-sum test of each gene alone, the univariate comparator of Hu et al. 2009.
pfer: 1.0  # expected false selections: select where p <= pfer / genes
