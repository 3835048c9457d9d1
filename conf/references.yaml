# Works that a description cites as [@key]. The fields are BibTeX's, as plain text.
agresti1998:
  author: Agresti, Alan and Coull, Brent A.
  title: Approximate is better than exact for interval estimation of binomial proportions
  journal: The American Statistician
  year: 1998
  volume: 52
  pages: 119-126
anastassiou2007:
  author: Anastassiou, Dimitris
  title: Computational analysis of the synergy among multiple interacting genes
  journal: Molecular Systems Biology
  year: 2007
  volume: 3
  pages: 83
arevalillo2011:
  author: Arevalillo, Jorge M. and Navarro, Hilario
  title: A new method for identifying bivariate differential expression in high dimensional microarray data using quadratic discriminant analysis
  journal: BMC Bioinformatics
  year: 2011
  volume: 12
  number: Suppl 12
  pages: S6
barabasi1999:
  author: Barabási, Albert-László and Albert, Réka
  title: Emergence of scaling in random networks
  journal: Science
  year: 1999
  volume: 286
  pages: 509-512
besag1991:
  author: Besag, Julian and Clifford, Peter
  title: Sequential Monte Carlo p-values
  journal: Biometrika
  year: 1991
  volume: 78
  pages: 301-304
bhuva2019:
  author: Bhuva, Dharmesh D. and Cursons, Joseph and Smyth, Gordon K. and Davis, Melissa J.
  title: "Differential co-expression-based detection of conditional relationships in transcriptional data: comparative analysis and application to breast cancer"
  journal: Genome Biology
  year: 2019
  volume: 20
  pages: 236
dettling2005:
  author: Dettling, Marcel and Gabrielson, Edward and Parmigiani, Giovanni
  title: Searching for differentially expressed gene combinations
  journal: Genome Biology
  year: 2005
  volume: 6
  pages: R88
fuller2007:
  author: Fuller, Tova F. and Ghazalpour, Anatole and Aten, Jason E. and Drake, Thomas A. and Lusis, Aldons J. and Horvath, Steve
  title: Weighted gene coexpression network analysis strategies applied to mouse weight
  journal: Mammalian Genome
  year: 2007
  volume: 18
  pages: 463-472
geman2004:
  author: Geman, Donald and d'Avignon, Christian and Naiman, Daniel Q. and Winslow, Raimond L.
  title: Classifying gene expression profiles from pairwise mRNA comparisons
  journal: Statistical Applications in Genetics and Molecular Biology
  year: 2004
  volume: 3
  pages: Article 19
hotelling1931:
  author: Hotelling, Harold
  title: The generalization of Student's ratio
  journal: The Annals of Mathematical Statistics
  year: 1931
  volume: 2
  pages: 360-378
hu2009:
  author: Hu, Rui and Qiu, Xing and Glazko, Galina and Klebanov, Lev and Yakovlev, Andrei
  title: "Detecting intergene correlation changes in microarray analysis: a new approach to gene selection"
  journal: BMC Bioinformatics
  year: 2009
  volume: 10
  pages: 20
jdebench:
  author: The jdebench developers
  title: "jdebench: benchmarks and scans for joint differential expression and differential correlation"
lai2004:
  author: Lai, Yinglei and Wu, Baolin and Chen, Liang and Zhao, Hongyu
  title: A statistical method for identifying differential gene-gene co-expression patterns
  journal: Bioinformatics
  year: 2004
  volume: 20
  pages: 3146-3155
langfelder2012:
  author: Langfelder, Peter and Horvath, Steve
  title: Fast R functions for robust correlations and hierarchical clustering
  journal: Journal of Statistical Software
  year: 2012
  volume: 46
  number: 11
  pages: 1-17
mcgill1954:
  author: McGill, William J.
  title: Multivariate information transmission
  journal: Psychometrika
  year: 1954
  volume: 19
  pages: 97-116
schafer2005:
  author: Schäfer, Juliane and Strimmer, Korbinian
  title: A shrinkage approach to large-scale covariance matrix estimation and implications for functional genomics
  journal: Statistical Applications in Genetics and Molecular Biology
  year: 2005
  volume: 4
  pages: Article 32
wilcoxon1945:
  author: Wilcoxon, Frank
  title: Individual comparisons by ranking methods
  journal: Biometrics Bulletin
  year: 1945
  volume: 1
  pages: 80-83
xu2005:
  author: Xu, Lei and Tan, Aik Choon and Naiman, Daniel Q. and Geman, Donald and Winslow, Raimond L.
  title: Robust prostate cancer marker genes emerge from direct integration of inter-study microarray data
  journal: Bioinformatics
  year: 2005
  volume: 21
  pages: 3905-3911
