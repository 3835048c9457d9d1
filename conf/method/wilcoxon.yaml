_target_: jdebench.methods.wilcoxon.wilcoxon
_about_: Rank-sum test of each gene alone, the univariate comparator of Hu et al. 2009.
_label_: Wilcoxon
_style_: ["#994477", "v", "--"]
_description_: >-
  The {label} rank-sum test [@wilcoxon1945] compares the classes one gene at a time.
