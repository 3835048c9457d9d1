_target_: jdebench.methods.entropy.entropy
_about_: Change in the entropy of the correlation (dcanr).
