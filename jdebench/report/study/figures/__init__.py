"""The figures of a study. Each function takes a `StudyView` and returns plots."""
