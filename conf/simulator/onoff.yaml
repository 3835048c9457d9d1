_target_: jdebench.simulators.onoff.onoff
_about_: A correlation that changes sign with the class (Dettling 2005).
