_target_: jdebench.simulators.simu3.simu3
_about_: A module planted in a real matrix, or in a synthetic stand-in (Hu 2009).
effect: 0.5  # share of the changed genes' variance that they have in common in class 1 (our reading)
n0: null  # half of the base's samples; 80 without a base
n1: null
genes: null  # all of the base's genes; 1000 without a base
changed: 300  # genes in the module
factors: 5  # of the stand-in
base: null  # path of an expression matrix
base_samples: null  # its sample sheet, needed only for base_classes
base_classes: null  # use only the samples of these two classes
base_transform: auto  # as --transform of jdebench scan
base_floor: null  # as its --floor
