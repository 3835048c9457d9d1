"""How many faults in a plugin a baseline catches, and whether it flags a harmless rewrite.

uv sync --group mutation
python -m benchmarks.studies.mutants [development|held_out] [PLUGIN ...]

The baseline's cases were developed with the plugins in `development/`. Those in `held_out/` were written
afterwards. Each file declares one method, under the file's name.
"""
