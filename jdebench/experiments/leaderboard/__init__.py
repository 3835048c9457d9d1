"""`experiment=leaderboard`: every method on every simulator and condition."""
