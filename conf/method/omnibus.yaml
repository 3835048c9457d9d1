_target_: jdebench.methods.omnibus.omnibus
_about_: Any of the pair patterns; says which kind of signal it saw.
