_target_: jdebench.methods.nstat.score.nstat
_about_: N-statistic, a change in a gene's correlations with all others (Hu et al. 2009).
vectors: groups       # groups: disjoint subgroups of each class; resamples: overlapping random subsets
group_size: 10        # the most samples in a subgroup
resamples: 20         # subsets of each class
resample_share: 0.75  # the share of its class in a subset
fisher: true          # false compares the correlations themselves, not their atanh
order: shuffled       # given (the paper) takes consecutive samples; a file sorted by batch miscalibrates it
standardize: none     # within (the paper) standardises each gene in each class before permuting
max_tied: 0.5         # leave out a gene with one value in more than this share of a class
pfer: 1.0             # expected false selections: select where p <= pfer / genes
count_observed: true  # p = (b + 1) / (K + 1); false (the paper) gives b / K
