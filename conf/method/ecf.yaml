_target_: jdebench.methods.ecf.ecf
_about_: Expected conditional F statistic (Lai 2004).
_label_: ECF
_style_: ["#999933", ">", "--"]
_description_: >-
  {label}, the expected conditional F statistic [@lai2004], compares the two classes' regressions of one
  gene on the other, averaged over both directions.
