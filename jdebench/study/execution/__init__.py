"""Computing a study's replicates: workers, launchers and the store."""
