_about_: Arevalillo and Navarro 2011, Figures 9-13 and Table 2 on the colon data (data=PATH samples=PATH).
simulator: null
data: ???
samples: null
class_column: null
contrast: null  # the two classes, as in [normal,tumor]
transform: auto
outliers: [N34, N36, T30, T33, T36]  # the paper's cases 18, 20, 52, 55 and 58; [] for other data
methods: [qda_block, qda_pairs, tsp, corscor_gap]  # the rivals get the genes that the search's forest leaves
params:
  qda_block: {set_aside: 100}
replicates: 10  # forests and sets of folds
analyses:
  colon:
    _target_: jdebench.papers.arevalillo2011.data.analyse
    data: ${data}
    samples: ${samples}
    class_column: ${class_column}
    contrast: ${contrast}
    transform: ${transform}
    outliers: ${outliers}
    search: qda_block
    shown: 4
    published_genes_left: 1891
    published_pairs:
      qda_block: [[H72234, D29641], [R88740, H05899], [T68848, H48072], [D45887, H11084]]
      tsp: [[T68848, H29170], [R88740, H23544]]
      corscor_gap: [[H23544, R88740], [D42047, H23544], [H11084, X68277], [T57468, D42047]]
