"""The entry points that compute a result and then publish it: `scan` and `run_study`."""
