"""A method written in R. Its name on the command line is jdebench.programs.example:box_m."""

import jdebench

box_m = jdebench.r_score(
    "box_m.R", "box_m", parameters={"ridge": 1e-6}, invariances=["shift", "scale", "sign", "label_swap"]
)
