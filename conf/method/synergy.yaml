_target_: jdebench.methods.synergy.synergy
_about_: What a pair says of the class beyond its two genes alone.
