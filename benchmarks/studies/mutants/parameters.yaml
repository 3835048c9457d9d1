# The values that the oracle gives to each plugin's parameters, besides their defaults.
biweight_change: {cut: [2.5, 6, 12, 30], signed: [false]}
classified_change: {ceiling: [0.8, 0.95, 0.99999], level: [0.001, 0.01, 0.2], correlation: [spearman]}
huber_interaction: {k: [0.5, 1, 2.5], steps: [1, 2, 20]}
moderated_t: {prior: [0, 1, 10], trim: [0, 0.02, 0.25, 0.4]}
box_m: {ridge: [1.0e-8, 0.001, 0.05], corrected: [false]}
covariance_test: {winsor: [0, 0.005, 0.1, 0.25]}
link_change: {cutoff: [0.05, 0.5, 0.8], norm: [l1], fewest: [1, 2, 10]}
logistic_product: {penalty: [0.01, 1, 10], iterations: [1, 2, 6, 60]}
pattern_heterogeneity: {most_bins: [2, 3, 8], least_expected: [0.3, 2, 5]}
percentage_bend: {beta: [0.05, 0.1, 0.3, 0.5]}
ridge_precision: {least: [0.01, 0.2, 0.6], power: [0.5, 2, 3]}
stratified_ranks: {continuity: [0, 0.25, 1], smallest: [2, 6, 12]}
