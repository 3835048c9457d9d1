_about_: Arevalillo and Navarro 2011, Figures 1-7, classifiers as noise features hide a pair.
simulator: null
methods: [qda_pairs]  # each joins the overlap table with its best score
replicates: 10  # of Figures 2-5, where the paper has one
patterns: [linear, xor, circular, vshape]
size: 40  # of each class
# A classifier is a class, {_target_: a class, argument: value}, or a list of steps; null drops it.
# The paper states no settings but the polynomial's degree; the others are our reading.
classifiers:
  qda: {_target_: sklearn.discriminant_analysis.QuadraticDiscriminantAnalysis, tol: 1.0e-12}
  lda: sklearn.discriminant_analysis.LinearDiscriminantAnalysis
  dlda:  # so large a penalty leaves the diagonal alone
    _target_: sklearn.discriminant_analysis.LinearDiscriminantAnalysis
    solver: lsqr
    covariance_estimator: {_target_: sklearn.covariance.GraphicalLasso, alpha: 1000.0}
  shrunken_centroids:
    - &scale sklearn.preprocessing.StandardScaler
    - {_target_: sklearn.neighbors.NearestCentroid, shrink_threshold: 0.5}
  knn: {_target_: sklearn.neighbors.KNeighborsClassifier, n_neighbors: 1}
  nnet:
    _target_: sklearn.neural_network.MLPClassifier
    hidden_layer_sizes: [3]
    activation: logistic
    solver: lbfgs
    max_iter: 100
  elastic_net: [*scale, {_target_: sklearn.linear_model.SGDClassifier, loss: log_loss, penalty: elasticnet, alpha: 0.02, l1_ratio: 0.5}]
  svm_polynomial: [*scale, {_target_: sklearn.svm.SVC, kernel: poly, degree: 2}]
  svm_radial: [*scale, sklearn.svm.SVC]
  forest: &forest {_target_: sklearn.ensemble.RandomForestClassifier, n_estimators: 100}
  adaboost:  # stumps could not see xor at all
    _target_: sklearn.ensemble.AdaBoostClassifier
    estimator: {_target_: sklearn.tree.DecisionTreeClassifier, max_depth: 3}
  pls_lda:
    - &pls {_target_: jdebench.papers.arevalillo2011.estimators.PLSScores, components: 2}
    - sklearn.discriminant_analysis.LinearDiscriminantAnalysis
  pls_logistic: [*pls, sklearn.linear_model.LogisticRegression]
  pls_forest: [*pls, *forest]
analyses:
  peaking:
    _target_: jdebench.papers.arevalillo2011.peaking.peaking
    classifiers: ${classifiers}
    left_out: Of the paper's classifiers, componentwise boosting is left out, as scikit-learn has no equivalent.
    curves: [qda, forest, adaboost, svm_polynomial]
    curve_features: [2, 3, 5, 10, 15, 20, 30, 50, 102]
    panel_features: [2, 10, 20]
    patterns: ${patterns}
    size: ${size}
    folds: 10
  overlap:
    _target_: jdebench.papers.arevalillo2011.overlap.overlap
    search: qda_block
    patterns: ${patterns}
    features: [2, 5, 10, 15, 20, 30]
    size: ${size}
    replicates: 400  # the paper has 100
