# The defaults of `jdebench run`. An experiment, and then the command line, override them.

# What is studied. A sweep or a grid may vary each of these.
simulator: gap  # a name or path/file.py:name; simulator.KEY sets a parameter or a condition
methods: [synergy, corscor_gap, corscor_onoff]  # names, path/file.py:name or module:name
add_methods: []  # methods to add to an experiment's own, in every grid
params: {}  # params.NAME.KEY sets a method's parameter
replicates: 20  # data sets drawn for each scenario
seed: 0  # the root of every random draw
permutations: 0  # a count, auto for as many as the answer needs, or by level: {pair: 0, gene: 999}
fdr: 0.05  # the level at which permutations select pairs
strata: false  # permute only within the simulator's batches
unit: true  # permute the simulator's units, such as donors, as wholes; false takes their cells as independent

# What else it does.
metrics: []  # your own, as path/file.py:name; the built-in ones are always measured
sweep: {}  # KEY: [values]; every combination is run
grids: []  # several sets of scenarios, each overriding the keys above
analyses: {}  # NAME: {_target_: module.function, KEY: value}; they run after the scenarios
scenarios: true  # false runs only the analyses, which find the simulator's keys in record.config
data: null  # the expression matrix of an experiment on real data
samples: null  # that matrix's sample sheet
tune:  # choose the best of a sweep of params.NAME.KEY, then report it on fresh seeds; tune=true for the defaults
  metric: null  # the objective; by default the headline metric
  method: null  # by default each method whose parameters are swept
  direction: null  # maximize or minimize; by default whichever is better for the metric
  fresh_seed: null  # one or several; by default seed + 1000
  fresh_replicates: null  # by default replicates

# How it is run. None of these changes a result.
workers: null  # processes; by default cores / threads. 0 stays in this process, for a debugger
threads: 1  # threads of each worker
timeout: null  # seconds allowed to one method on one replicate, compilation apart
reuse: true  # false computes everything afresh, as new timings need
jobs: null  # how many jobs a Hydra launcher gets; by default one a core, or on Slurm one a scenario
outputs: outputs  # holds the store, mlflow.db and a new folder for each run
out: null  # this run's folder, new or empty, instead of a new one under outputs
name: null  # the study's name in its folder, its report and MLflow; by default the experiment's
tags: {}  # tags.KEY=VALUE, on its MLflow runs

# How it is shown. `jdebench report DIR KEY=VALUE` changes these without scoring again.
report:
  figures: true  # report=false writes only the record and summary.csv
  mlflow: true  # log the study to MLflow
  width: null  # every figure's width in mm, cm, in or pt, as in 86mm; by default each takes what it needs, up to 7in
  font_size: 7  # points, at that width
  font: DejaVu Sans  # any installed font
  format: [pdf]  # pdf, svg or png; a PNG is always written
  dpi: 200  # the PNG's resolution
  metric: null  # one or several to plot and tabulate; by default each scenario's headline metric
  against: null  # the swept keys to plot them against; by default every numeric one
  roc_axis: auto  # log or linear; auto is log from 1,000 null pairs or genes
  methods: null  # the methods or variants to show, in this order
  scenarios: null  # the simulators or scenario ids to show, or report.scenarios.KEY=[VALUES]
  highlight: null  # methods drawn heavier and on top; by default your own, and [] for none
  labels: {}  # report.labels.NAME=TEXT, for a method, simulator, scenario, parameter or metric
  colors: {}  # report.colors.METHOD=COLOR, by name or in hexadecimal
