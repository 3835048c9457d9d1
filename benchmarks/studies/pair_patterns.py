"""Draw one planted pair of each pattern: python -m benchmarks.studies.pair_patterns FILE.png"""

import sys

import jdebench
from jdebench.report import style
from jdebench.report.scan.figures import draw_pair

EFFECTS = {"gap": 0.5, "substitution": 0.5, "onoff": 0.5, "linear": 1, "xor": 1, "circular": 1, "vshape": 1}

if __name__ == "__main__":
    with style.new_figure(2, 4, size=(style.PAGE_WIDTH, 3.6)) as (figure, grid):
        for axes, (name, effect) in zip(grid.flat, EFFECTS.items(), strict=False):
            data = jdebench.simulate(name, effect=effect, n0=150, n1=150)
            # Shuffling may have swapped the two genes; vshape's x1 is the one that reaches lower.
            a, b = sorted(data.X[:, data.true_pairs[0]].T, key=min)
            draw_pair(axes, a, b, data.y, principal_axes=False)
            axes.set_title(f"{name}, effect {effect}")
        grid[1, 3].remove()
        figure.savefig(sys.argv[1], dpi=140)
