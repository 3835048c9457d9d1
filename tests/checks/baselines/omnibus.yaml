# Written by `jdebench check METHOD --baseline FILE --update`.
format: 2
method: omnibus
settings: {correlation: pearson, max_tied: 0.5, precision: float32, robust: true}
tolerance: 1.0e-05
replicates: 3
variations: []
scenarios:
- scenario: {simulator: gap, effect: 0.2, planted: 60}
  data: 4.495029
  power: [0.8033, 0.7858, 0.8175]
- scenario: {simulator: substitution, effect: 0.2, planted: 60}
  data: -3.096869
  power: [0.7833, 0.9017, 0.8842]
- scenario: {simulator: gap, effect: 0.2, planted: 60, outliers: 3}
  data: -5.069797
  power: [0.5833, 0.6833, 0.6]
scores:
  ordinary:
    data: -4.44452
    values:
      score: [4.4056696, 0.52833241, 1.8743075, 0.98520233, 0.50438893, 0.28295618, 1.6816826, 0.80067002, 1.1422707, 0.42127533, 0.31264151, 0.81933766, 1.0168313, 1.458423, 0.84302749]
      signal column: [correlation change, joint shift, both margins, joint shift, joint shift, joint shift, correlation change, joint shift, correlation change, joint shift, joint shift, correlation change, both margins, both margins, joint shift]
  ties:
    data: -4.377086
    values:
      score: [.nan, .nan, .nan, .nan, .nan, 0.24752078, 0.44086025, 3.397575, 0.88060145, 0.39941895, 0.52612958, 0.27355455, 0.5093337, 1.0328327, 0.67345936]
      signal column: [correlation change, joint shift, joint shift, joint shift, joint shift, joint shift, correlation change, correlation change, correlation change, joint shift, joint shift, joint shift, joint shift, correlation change, joint shift]
  separation:
    data: 6.331739
    values:
      score: [5.7523648, 6.2815387, 1.8293248, 2.0146584, 0.18118712, 3.3581476, 1.3104302, 1.5046206, 0.86224668, 38.188629, 0.72863154, 0.74371902, 1.3349058, 0.74697605, 14.311811]
      signal column: [both margins, both margins, both margins, joint shift, joint shift, both margins, both margins, correlation change, joint shift, joint shift, joint shift, correlation change, joint shift, joint shift, correlation change]
  constants:
    data: -7.7727
    values:
      score: [.nan, .nan, 2.4903528, .nan, 0.50368181, .nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, 3.4089507, .nan]
      signal column: [joint shift, joint shift, joint shift, both margins, joint shift, joint shift, joint shift, joint shift, joint shift, joint shift, joint shift, joint shift, both margins, correlation change, joint shift]
  duplicates:
    data: 4.732867
    values:
      score: [0.35429995, 1.7762588, 1.7762588, 0.56176769, 0.32890519, 1.7762588, 1.7762588, 0.56176769, 0.32890519, 0.043941434, 0.17330137, 0.8395948, 0.17330137, 0.8395948, 0.14160899]
      signal column: [joint shift, correlation change, correlation change, correlation change, joint shift, correlation change, correlation change, correlation change, joint shift, joint shift, joint shift, correlation change, joint shift, correlation change, joint shift]
  outliers:
    data: -8.984501
    values:
      score: [1.1018206, 0.20323105, 0.57767424, 1.4330472, 1.1342887, 0.41054302, 1.6917938, 0.30238169, 0.29223015, 0.48060651, 0.51069801, 0.54477426, 0.62403006, 0.24230135, 0.22263352, 0.66533664, 0.183287, 1.1746895, 0.17471222, 0.062867755, 0.4668323, 0.59333735, 0.62141356, 0.31861841, 1.509756, 0.30807563, 0.75350852, 0.42503163]
      signal column: [joint shift, joint shift, both margins, joint shift, joint shift, correlation change, both margins, joint shift, joint shift, joint shift, joint shift, joint shift, both margins, correlation change, joint shift, correlation change, joint shift, correlation change, joint shift, joint shift, correlation change, both margins, correlation change, joint shift, correlation change, correlation change, joint shift, joint shift]
  heavy tails:
    data: -17.969362
    values:
      score: [0.054745483, 1.2197826, 0.11269962, 1.7721604, 1.6772754, 0.18994049, 0.28079934, 0.51576793, 0.045353228, 0.080169028, 0.24239083, 0.30571457, 1.2369886, 0.6325777, 2.5499224, 0.66695066, 0.19354126, 2.6455907, 0.20374308, 0.83173572, 0.15387763, 0.10926289, 1.2160265, 0.34027614, 1.3399493, 0.44278749, 1.7365232, 0.38538761]
      signal column: [joint shift, correlation change, correlation change, correlation change, correlation change, correlation change, joint shift, both margins, correlation change, joint shift, correlation change, correlation change, correlation change, joint shift, joint shift, joint shift, joint shift, joint shift, joint shift, correlation change, joint shift, joint shift, joint shift, joint shift, joint shift, joint shift, joint shift, correlation change]
  skewed:
    data: -0.376817
    values:
      score: [0.03550165, 0.73166803, 0.020607255, 0.047363885, 0.00014318003, 0.8139476, 2.5179813, 2.4822412, 0.5982144, 0.077598729, 1.7004185, 0.048947592, 1.7485266, 0.58865664, 2.7638867, 1.0904176, 1.2354873, 1.1521587, 0.07103502, 0.017059954, 0.35586794, 0.25264446, 0.050195163, 0.57108702, 5.0031961, 2.4129446, 3.439811, 0.6809468]
      signal column: [joint shift, joint shift, joint shift, joint shift, joint shift, correlation change, correlation change, correlation change, correlation change, joint shift, correlation change, joint shift, correlation change, joint shift, correlation change, correlation change, both margins, joint shift, joint shift, joint shift, correlation change, correlation change, joint shift, correlation change, correlation change, correlation change, correlation change, joint shift]
  counts:
    data: 6.332208
    values:
      score: [.nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, 0.16067844, 0.37342178, 0.020546627, 0.016928275, 0.43776033, 0.6150648, 0.55289553, 0.12206289, 2.4914962, 1.0438785, 0.17909712, 0.65009233, 0.18444054, 1.9882265, 1.7264642]
      signal column: [correlation change, correlation change, joint shift, joint shift, joint shift, joint shift, both margins, joint shift, joint shift, joint shift, joint shift, joint shift, correlation change, joint shift, joint shift, joint shift, joint shift, correlation change, joint shift, joint shift, joint shift, both margins, joint shift, correlation change, both margins, joint shift, correlation change, correlation change]
  floored:
    data: 10.838242
    values:
      score: [0.35981294, 2.9412592, .nan, .nan, .nan, .nan, .nan, 0.12460568, .nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan]
      signal column: [correlation change, correlation change, correlation change, joint shift, joint shift, correlation change, correlation change, joint shift, joint shift, correlation change, correlation change, correlation change, correlation change, joint shift, joint shift, correlation change, joint shift, joint shift, joint shift, correlation change, correlation change, joint shift, joint shift, joint shift, joint shift, joint shift, correlation change, joint shift]
  near-copies:
    data: 3.044193
    values:
      score: [2.1893628, 2.7851765, 0.49072763, 0.73941214, 1.95211, 0.66328885, 2.2811221, 1.815953, 1.712039, 0.74834274, 1.9306099, 0.67781921, 2.3149825, 3.7456993, 0.62730449, 1.588987, 0.5259619, 1.9861906, 0.71014242, 1.794101, 0.63540978, 2.0684309, 175.24794, 15.407121, 91.119114, 89.159679, 1.3730046, 67.59558]
      signal column: [correlation change, correlation change, joint shift, joint shift, correlation change, joint shift, correlation change, joint shift, correlation change, joint shift, correlation change, joint shift, correlation change, correlation change, joint shift, correlation change, joint shift, correlation change, joint shift, correlation change, joint shift, correlation change, correlation change, correlation change, correlation change, correlation change, joint shift, correlation change]
  strong:
    data: 3.642733
    values:
      score: [30.965538, 5.7028466, 9.104702, 24.871959, 10.174307, 2.6308331, 1.4391346, 11.2426, 17.926222, 23.664781, 16.334099, 5.1751436, 4.2198107, 23.075747, 8.1278126, 13.149394, 20.061759, 19.279844, 8.5818359, 14.238241, 14.950282, 11.731867, 36.415913, 11.603793, 10.344582, 27.850967, 28.546923, 29.141712]
      signal column: [correlation change, correlation change, correlation change, joint shift, joint shift, correlation change, both margins, correlation change, correlation change, correlation change, correlation change, correlation change, both margins, correlation change, both margins, both margins, both margins, both margins, both margins, correlation change, both margins, both margins, joint shift, both margins, both margins, both margins, both margins, both margins]
  scales:
    data: 1.669309
    values:
      score: [0.096811647, 1.7014294, 0.54684391, 0.038933376, 1.7496837, 0.82709327, 3.1455163, 0.65476664, 3.2899787, 0.59676843, 0.13443595, 0.50263379, 0.26634166, 0.79530128, 3.0738377, 1.429742, 1.199327, 3.5551653, 1.5300489, 0.3507485, 0.41562348, 2.9474132, 0.52273578, 0.90032156, 0.12613152, 0.72681998, 0.16205647, 1.1391936]
      signal column: [joint shift, both margins, both margins, joint shift, correlation change, both margins, both margins, correlation change, correlation change, correlation change, joint shift, joint shift, joint shift, joint shift, correlation change, correlation change, joint shift, both margins, correlation change, correlation change, correlation change, both margins, correlation change, joint shift, joint shift, joint shift, joint shift, joint shift]
  small classes:
    data: -1.995491
    values:
      score: [0.19082021, 0.68732342, 0.37710339, 0.15130949, 0.085294612, 0.35140144, 0.53895652, 0.12424628, 1.8563641, 0.35438415, 0.20793931, 0.46757512, 0.61561678, 0.38543833, 0.087788608, 0.095187738, 0.40607411, 0.15322884, 0.11957958, 0.90418413, 1.2951462, 0.27202657, 3.656781, 0.41533425, 0.16838486, 1.0312898, 0.15687974, 1.0964521]
      signal column: [joint shift, correlation change, joint shift, joint shift, joint shift, joint shift, correlation change, joint shift, correlation change, correlation change, joint shift, joint shift, correlation change, correlation change, joint shift, joint shift, joint shift, joint shift, joint shift, correlation change, correlation change, joint shift, correlation change, joint shift, joint shift, joint shift, joint shift, correlation change]
  small counts:
    data: 1.368823
    values:
      score: [.nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, .nan, 0.45047588, 0.12872856, 3.5228754, 0.35493997, 0.49150302, 0.0065012579, 1.1852538, 0.2979897, 0.85399201, 0.08598388, 0.57244144, 0.53997124, 0.46915327, 0.38650427, 2.2796372]
      signal column: [joint shift, joint shift, joint shift, joint shift, joint shift, joint shift, joint shift, correlation change, correlation change, correlation change, correlation change, both margins, joint shift, joint shift, joint shift, correlation change, joint shift, joint shift, joint shift, correlation change, correlation change, correlation change, joint shift, joint shift, correlation change, joint shift, correlation change, correlation change]
  small class 0:
    data: 6.273493
    values:
      score: [1.0050126, 0.37629134, 2.1900355, 0.85854136, 1.4056966, 1.5821593, 0.84416866, 0.149499, 0.73859828, 0.24519657, 0.22523771, 0.46417441, 0.18842141, 0.56673246, 0.64997145, 1.6566122, 0.37310272, 0.41606914, 0.89604242, 1.0674647, 0.6518381, 0.56973212, 0.35174594, 0.59955172, 0.36003815, 0.69606575, 0.23353131, 0.26860374]
      signal column: [joint shift, joint shift, joint shift, correlation change, both margins, joint shift, joint shift, joint shift, both margins, joint shift, joint shift, correlation change, joint shift, correlation change, joint shift, correlation change, joint shift, joint shift, joint shift, both margins, both margins, correlation change, joint shift, joint shift, joint shift, joint shift, joint shift, joint shift]
  small class 1:
    data: -4.754121
    values:
      score: [0.60109989, 2.8499744, 1.8453576, 4.5215481, 0.83244509, 2.0960209, 0.28062228, 1.6235122, 0.91475925, 0.54855052, 0.84194819, 1.3638102, 0.25766503, 3.0822912, 1.18282, 1.1500192, 0.90063613, 0.99232064, 0.57191875, 2.0375741, 0.59036838, 0.65640658, 2.8549767, 0.85720095, 0.79634015, 1.0055169, 0.58493472, 0.59380209]
      signal column: [correlation change, correlation change, correlation change, correlation change, correlation change, correlation change, joint shift, correlation change, both margins, joint shift, joint shift, correlation change, joint shift, correlation change, joint shift, correlation change, correlation change, joint shift, joint shift, correlation change, joint shift, correlation change, correlation change, joint shift, joint shift, joint shift, correlation change, joint shift]
  large classes:
    data: 36.443074
    values:
      score: [275.92745, 31.516904, 63.907217, 77.178624, 61.136505, 8.4193099, 1.4929428, 75.442008, 58.298767, 167.4738, 218.4252, 28.251032, 0.20891397, 83.686072, 45.933998, 44.576558, 72.632341, 70.443643, 57.256225, 60.342652, 97.900046, 95.060045, 190.28317, 86.251945, 96.381662, 87.752952, 95.78026, 76.121775]
      signal column: [correlation change, correlation change, correlation change, joint shift, joint shift, correlation change, joint shift, correlation change, correlation change, correlation change, correlation change, correlation change, joint shift, correlation change, both margins, both margins, both margins, both margins, both margins, correlation change, both margins, both margins, joint shift, both margins, both margins, both margins, both margins, both margins]
  mixed:
    data: -13.14952
    values:
      score: [1.3829328, 7.7352008, 0.94655851, 1.1248675, 0.50469925, 1.1218752, 4.4939011, 1.2707866, 0.93767048, 1.2142201, 0.55586995, 1.1930619, 4.5029399, 0.92086957, 1.2492587, 0.53990064, 1.2031885, 4.0842069, 0.84673309, 0.58953958, 0.8161804, 0.26430016, 0.91445456, 1.1242281, 6.097234, 1.0936715, 3.1858209, 2.1430083]
      signal column: [joint shift, correlation change, joint shift, joint shift, joint shift, joint shift, correlation change, joint shift, joint shift, joint shift, joint shift, joint shift, correlation change, joint shift, joint shift, joint shift, joint shift, correlation change, joint shift, joint shift, joint shift, joint shift, joint shift, correlation change, correlation change, correlation change, correlation change, correlation change]
      permuted score: [2.0177737, 0.51553542, 0.1635376, 0.26337312, 0.26212069, 0.14720229, 0.013192829, 0.11765807, 0.23449712, 0.52583812, 0.34616669, 0.16030279, 0.05789008, 0.19413592, 0.50483574, 0.30704211, 0.13335285, 0.028332182, 0.57814574, 0.86295892, 0.48480174, 0.18703782, 0.64310246, 0.78187039, 0.074500013, 2.4353211, 0.25026566, 0.17169279]
  many genes:
    data: -44.045144
    values:
      score: [1.0380904, 0.7413332, 0.51566879, 0.96386517, 4.3503006, 1.8445701, 0.59321014, 1.0938981, 0.020440003, 0.3581203, 4.7899356, 2.2137534, 2.3828064, 1.9041596, 1.8126786, 0.45199337, 1.6958023, 0.97864763, 1.4155148, 1.3990755, 3.5866802, 10.162604, 1.9054037, 2.2015955, 1.466558, 3.3529759, 0.53462304, 0.23889543]
      signal column: [joint shift, correlation change, correlation change, joint shift, correlation change, both margins, joint shift, correlation change, joint shift, correlation change, correlation change, correlation change, correlation change, correlation change, joint shift, joint shift, correlation change, correlation change, correlation change, correlation change, correlation change, correlation change, joint shift, joint shift, both margins, both margins, both margins, correlation change]
  tiles:
    data: -31.937914
    values:
      agree: [with listed scores]
