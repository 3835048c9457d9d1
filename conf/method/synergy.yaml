_target_: jdebench.methods.synergy.synergy
_about_: What a pair says of the class beyond its two genes alone.
_label_: Synergy
_style_: ["#0072b2", "s", "-"]
_description_: >-
  {label} is the interaction information [@mcgill1954] of two genes and the class under normality, computed
  from the overall and within-class {correlation} correlations.
_details_:
  robust=true: >-
    Its score was divided by a label-free estimate of the pair's null spread, which discounts nearly
    collinear genes.
