"""`jdebench check`: is a method sound, and does it still do what it did?

A check is a small named function of a `Subject`. It returns a line that says what held, or raises `Failed`
with the case that shows the fault. `suite.py` chooses checks by the traits that the method declares.
All data is seeded, so a verdict can be repeated.
"""
