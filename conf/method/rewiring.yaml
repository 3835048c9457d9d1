_target_: jdebench.methods.rewiring.score.rewiring
_about_: A change in how a gene follows the main axes of co-expression (our own).
max_factors: 20      # the most axes; fewer are used if the rest look like noise, or the classes are small
standardize: within  # none: exact if the classes do not differ at all, but shifts and spreads then count
max_tied: 0.5        # leave out a gene with one value in more than this share of a class
pfer: 1.0            # expected false selections: select where p <= pfer / genes
