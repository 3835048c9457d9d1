"""`jdebench check`: is a method sound (`soundness/`), and does it still do what it did (`baseline/`)?

Both see the method as a `Subject`, and run it in a worker process that `supervisor.py` can stop. All data is
seeded and no amount of work depends on the clock, so a verdict can be repeated.
"""
