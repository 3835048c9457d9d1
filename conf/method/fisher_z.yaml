_target_: jdebench.methods.fisher_z.fisher_z
_about_: Normal test of equal correlations (DGCA, dcanr).
