"""Drawing a scenario's data: a simulator, then the conditions that compose with it."""
