"""Whether a method is sound.

A check is a small named function of a `Subject`. It returns a line that says what held, or raises `Failed`
with the case that shows the fault. `suite.py` chooses checks by the traits that the method declares.
"""
