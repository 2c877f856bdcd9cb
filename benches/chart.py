"""The chart of the races."""

from matplotlib import rc_context
from matplotlib.figure import Figure

# Okabe and Ito's colours, with shapes, so that the chart reads without colour too.
_STYLES = [
    ("#777777", "|"),
    ("#0072B2", "o"),
    ("#D55E00", "*"),
    ("#CC79A7", "v"),
    ("#E69F00", "s"),
    ("#009E73", "D"),
]


def draw_race_chart(speeds, path):
    """`speeds[racer][model]` is a speed relative to the first racer, which ran every model."""
    models = list(next(iter(speeds.values())))
    figure = Figure(figsize=(8, 1.5 + 0.3 * len(models)), layout="constrained")
    axes = figure.subplots()
    for (racer, by_model), (colour, marker) in zip(speeds.items(), _STYLES, strict=True):
        rows = [models.index(model) for model in by_model]
        size = 130 if marker in "|*" else 40
        axes.scatter(
            list(by_model.values()), rows, size, colour, marker=marker, label=racer, alpha=0.85, zorder=2
        )
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.set_xlabel("Speed of exact search on one thread, relative to lean CPython")
    axes.set_yticks(range(len(models)), models)
    axes.invert_yaxis()
    axes.grid(color="#e4e4e4")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(
        loc="outside upper center", ncols=len(speeds), frameon=False, handletextpad=0, columnspacing=1
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    # With no date and fixed ids, a new chart differs only where its figures do.
    with rc_context({"svg.hashsalt": "race", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None})
