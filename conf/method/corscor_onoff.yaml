_target_: jdebench.methods.corscor.corscor_onoff
_about_: A correlation that differs between classes (Dettling 2005).
