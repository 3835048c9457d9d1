_target_: jdebench.methods.binned_information.binned_information
_about_: Interaction information of two binned genes and the class (Anastassiou 2007).
_label_: Binned information
_description_: >-
  {label} is the interaction information [@mcgill1954; @anastassiou2007] of two genes and the class, computed
  from the observed frequencies after each gene was cut into {bins} bins of equal frequency.
_parameter_labels_:
  bins: Bins per gene
