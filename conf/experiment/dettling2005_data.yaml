_about_: Dettling et al. 2005, Tables 1-3 and Figures 2-6, on colon, BRCA1 or any two classes (data=PATH samples=PATH).
simulator: null
methods: [corscor_gap, corscor_onoff]
permutations: 100
data: ???
dataset: auto  # recognises the paper's own data; colon, brca1 or other says which it is
annotation: null  # gene, image_clone and title of each row; rows that share a title are averaged
# As in jdebench scan. Where null, the paper's choice for its own data, and the scan's default for any other.
class_column: null
contrast: null  # [class 0, class 1]
transform: null
standardize: null
floor: null
analyses:
  dettling:
    _target_: jdebench.papers.dettling2005.data.analyse
    data: ${data}
    samples: ${samples}
    dataset: ${dataset}
    annotation: ${annotation}
    reading:
      class_column: ${class_column}
      contrast: ${contrast}
      transform: ${transform}
      standardize: ${standardize}
      floor: ${floor}
    permutations: ${permutations}
    rivals: {corscor_gap: logistic_gap, corscor_onoff: logistic_onoff}  # of Figure 6; null leaves it out
    most_compared_pairs: 5000000  # past this, Figure 6 takes so many at random
    # pairs: Tables 1-2, with Figure 5's tail.p as a count (above). exceeding: Table 3. The rest is Figure 6.
    known:
      colon:
        title: colon
        shape: [62, 2000]
        mean: 403.787
        reading: {transform: log10, standardize: arrays}
        class_sizes: [22, 40]
        remarks: >-
          Figure 5 prints a tail.p of 2.5e-7, less than one of the 1,999,000 pairs. We read its values as counts
          over 2000 x 2000, and compare the counts. The best logistic scores are the ends of Figure 6's axes.
          Why the paper counts fewer gap pairs beyond the quantiles 1e-4 and 1e-3 is not known.
        corscor_gap:
          pairs:
            - {genes: [D14812, H06524], r: 0.19, r0: 0.84, r1: 0.53, score: 1.09, above: 0}
            - {genes: [U04953, H06524], r: -0.01, r0: 0.65, r1: 0.33, score: 0.99, above: 0}
            - {genes: [R33367, H06524], r: 0.02, r0: 0.67, r1: 0.34, score: 0.98, above: 0}
          exceeding: [1446, 2204, 5917, 11260, 22701]
          logistic_gap: {correlation: 0.39, best: 23.1}
        corscor_onoff:
          pairs:
            - {genes: [L26494, H20512], r0: 0.54, r1: -0.67, score: 1.21, above: 1}
            - {genes: [T72599, X53586], r0: 0.48, r1: -0.68, score: 1.17, above: 3}
            - {genes: [R71251.1, H06061], r0: -0.72, r1: 0.42, score: 1.13, above: 8}
          exceeding: [0, 1, 11, 167, 1924]
          logistic_onoff: {correlation: 0.54, best: 18.79}
      brca1:
        title: BRCA1
        shape: [22, 3226]
        mean: 2.01484
        reading: {transform: none, contrast: [rest, BRCA1]}
        class_sizes: [15, 7]
        annotation: genes.tsv  # looked for beside the matrix
        remarks: >-
          The paper's list of 2,654 genes is not available. Averaging rows by title gives 2,682, so ranks and
          counts may differ by more than Monte Carlo error. The best logistic score is the end of Figure 6's axis.
          The paper's low on/off correlation is what R's glm gives, as it diverges on a few pairs.
        corscor_gap:
          pairs:
            - genes: ["SELENOPHOSPHATE SYNTHETASE ; Human selenium donor protein", "344352"]
              r: 0.27
              r0: -0.79
              r1: -0.63
              score: 1.82
              above: 0
            - genes: [CTP synthase, KIAA0090 protein]
              r: 0.32
              r0: -0.20
              r1: -0.96
              score: 1.64
              above: 0
            - genes:
                - sarcoglycan, beta (43kD dystrophin-associated glycoprotein)
                - chromobox homolog 3 (Drosophila HP1 gamma)
              r: 0.31
              r0: -0.38
              r1: -0.78
              score: 1.62
              above: 0
          exceeding: [7, 45, 444, 2473, 12488]
          logistic_gap: {correlation: 0.30, best: 12.71}
        corscor_onoff:
          pairs:
            - genes:
                - TATA box binding protein (TBP)-associated factor, RNA polymerase II, J, 20kD
                - retinoblastoma 1 (including osteosarcoma)
              r0: 0.86
              r1: -1.00
              score: 1.86
              above: 0
            - genes: ["MAD (mothers against decapentaplegic, Drosophila) homolog 4", "343737"]
              r0: 0.93
              r1: -0.93
              score: 1.86
              above: 0
            - genes:
                - ATP synthase, H+ transporting, mitochondrial F0 complex, subunit b, isoform 1
                - thioredoxin peroxidase (antioxidant enzyme)
              r0: 0.89
              r1: -0.95
              score: 1.84
              above: 0
          exceeding: [4, 8, 69, 584, 5063]
          logistic_onoff: {correlation: 0.29}
