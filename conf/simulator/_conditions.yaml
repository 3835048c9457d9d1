# How a paper describes the conditions, and the parameters that many simulators share.
_details_:
  plant_into: >-
    Genes were drawn from the real expression matrix {plant_into}, and signal was planted by rearranging a
    gene's own values to follow the ranks of a simulated gene.
  background: >-
    A fraction {background} of each gene's variance came from {background_factors} factors common to all genes.
  batch_shift: >-
    Samples fell into two batches, confounded with the class (strength {batch_confounding}, on a scale from 0 to
    1), between which each gene shifted by a normal amount with standard deviation {batch_shift}.
  batch_correlation: >-
    In one of two batches (confounding {batch_confounding}), a shared factor added a correlation of
    ±{batch_correlation} between all genes.
  decoys: >-
    We added {decoys} decoy pairs of each of three kinds: with a shift of {decoy_shift} in one gene, with a change
    of scale by a factor of {decoy_scale}, and with a correlation of {decoy_correlation} in both classes.
  cells: >-
    Each sample then became a donor with {cells} cells on average (log-normal, with standard deviation
    {cell_spread} on the log scale), and a fraction {cell_noise} of each gene's variance was a cell's own.
  heavy_tails: Values were given the tails of Student's t with {heavy_tails} degrees of freedom.
  outliers: >-
    Every gene lay {outlier_scale} times as far from its mean in {outliers} outlying samples.
  counts: >-
    Values were converted to sequencing counts with median {counts} and dispersion {count_dispersion}, and were
    scored on the {count_scale} scale.
_parameter_labels_:
  effect: Effect size
  n0: Samples in class 0
  n1: Samples in class 1
  genes: Genes
  planted: Planted pairs
  nulls: Null pairs
  "null": Null model
  seed: Seed
  plant_into: Matrix
  background: Shared variance
  batch_shift: Batch shift (SD)
  batch_correlation: Batch correlation
  batch_confounding: Batch confounding
  decoys: Decoys
  cells: Cells per donor
  heavy_tails: Degrees of freedom
  outliers: Outlying samples
  outlier_scale: Scale of outliers
  counts: Median count
