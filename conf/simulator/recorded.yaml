_target_: jdebench.simulators.recorded.recorded
_about_: Your own matrix, with a file of its true pairs or genes.
_label_: Recorded data
_description_: >-
  In the {label} scenario, methods scored an existing data set whose true pairs or genes were known; nothing
  was simulated.
