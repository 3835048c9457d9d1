"""From the columns of a sample sheet to a design: units, strata, covariates, and what was overlooked."""
