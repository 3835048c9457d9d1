_about_: The samples per class that a scan needs to discover a pattern, at a chosen FDR and power (data=PATH imitates a pilot).
scenarios: false
simulator: onoff  # by default with effect=0.4, genes=10000 (or the pilot's) and planted=1
methods: [synergy, fisher_z]
power: 0.8  # the expected share of the planted pairs that are discovered
permutations: auto
replicates: 8  # at the two sizes on either side of the answer
max_per_class: 1000
full_scans: false  # true runs real scans even where the shortcut holds
data: null
samples: null
class_column: null
contrast: null
transform: auto
min_count: null
analyses:
  sample_size:
    _target_: jdebench.experiments.sample_size.analysis.analyse
    example: {name: onoff, effect: 0.4}  # applies until one of that simulator's own parameters is set
    default_genes: 10000
    power: ${power}
    max_per_class: ${max_per_class}
    full_scans: ${full_scans}
    data: ${data}
    samples: ${samples}
    class_column: ${class_column}
    contrast: ${contrast}
    transform: ${transform}
    min_count: ${min_count}
