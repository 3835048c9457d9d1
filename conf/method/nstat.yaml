_target_: jdebench.methods.nstat.score.nstat
_about_: N-statistic, a change in a gene's correlations with all others (Hu et al. 2009).
