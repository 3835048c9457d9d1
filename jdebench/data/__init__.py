"""Reading users' files and putting their values on a usable scale."""
