_target_: jdebench.methods.bicor.bicor
_about_: A change in biweight midcorrelation, which resists outliers (Langfelder and Horvath 2012).
_label_: Biweight midcorrelation
_description_: >-
  {label} [@langfelder2012] was computed in each class, and the absolute difference of its z-transformed
  values was divided by the normal-theory standard error for Pearson correlations.
