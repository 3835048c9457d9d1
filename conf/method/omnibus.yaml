_target_: jdebench.methods.omnibus.omnibus
_about_: Any of the pair patterns; says which kind of signal it saw.
_label_: Omnibus
_style_: ["#552277", "D", "-."]
_description_: >-
  {label} takes the strongest of three tests of a pair: for a change of correlation, for a shift in the
  genes' sum or difference, and for changes in the location or spread of both genes.
_details_:
  robust=true: >-
    Its score was scaled by a label-free estimate of the pair's null spread, which discounts nearly
    collinear genes.
