"""Draws the charts of docs/performance.md."""

import importlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from cases import Comparison, Run
from report import Results, is_sound

LINES = {
    "gpu": ("Sumac", "o-"),
    "cub": ("CUB", "x--"),
    "directive": ("Sumac, directive engine", "s:"),
    "clause-spin": ("OpenMP reduction clause, spinning", "v-."),
    "clause": ("OpenMP reduction clause", "^-."),
}
SIZES = ("4 KiB", "64 KiB", "1 MiB", "16 MiB", "256 MiB", "4 GiB")
BARS = {
    "sum/f32/2^28": "Sum",
    "argmax/f32/2^28": "Argmax",
    "sum/f32/16384x16384/axis=0": "Sums of a square's columns",
    "sum/f32/16384x16384/axis=1": "Sums of its rows",
    "sum/f32/2^26x4/axis=1": "Sums of rows of 4",
    "sum/f32/2^28/segments=4096": "Segments of 4096",
    "sum/f32/2^28/segments=8": "Segments of 8",
    "top/f32/2^28/k=16": "Top 16",
    "scan/f32/2^28": "Scan",
    "select/f32/2^28": "Selection",
    "exact_sum/f32/2^28/data=15_decades": "Exact sum",
}


def draw_sizes(axes: Any, cases: Sequence[str], results: Results) -> None:
    for side, (label, style) in LINES.items():
        points = [
            results[Run(side, case)] for case in cases if Run(side, case) in results
        ]
        rates = [point.gigabytes_a_second for point in points]
        if points:
            axes.plot([p.size for p in points], rates, style, label=label, markersize=5)
    axes.set_xscale("log", base=2)
    axes.set_xticks([2 ** (12 + 4 * i) for i in range(len(SIZES))], SIZES)
    axes.set(xlabel="Size of the array", ylabel="GB/s", ylim=(0, None))
    axes.set_title("Sum of f32 on the GPU: the whole call, with the result on the host")
    axes.grid(alpha=0.3)
    axes.legend()


def draw_jobs(axes: Any, results: Results) -> None:
    for side, label, shift in (
        ("gpu", "Sumac", -0.2),
        ("cub", "CUB", 0.2),
        ("torch", "PyTorch", 0.2),
    ):
        bars = {
            place + shift: results[Run(side, case)].gigabytes_a_second
            for place, case in enumerate(BARS)
            if Run(side, case) in results
        }
        axes.barh(list(bars), list(bars.values()), 0.4, label=label)
    axes.set_yticks(range(len(BARS)), list(BARS.values()))
    axes.invert_yaxis()
    axes.set(xlabel="GB/s, read and written", title="1 GiB of f32 on the GPU")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


def new_figure() -> Any:
    matplotlib = importlib.import_module("matplotlib")
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "sumac"})
    figures = importlib.import_module("matplotlib.figure")
    return figures.Figure((7, 4), layout="constrained")


def draw_survey(ratios: Mapping[str, Sequence[float]], path: Path) -> None:
    figure = new_figure()
    axes = figure.subplots()
    for group, values in ratios.items():
        shares = [100 * (i + 1) / len(values) for i in range(len(values))]
        axes.step(sorted(values), shares, where="post", label=group)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set(xlabel="Time over the memory's limit", ylabel="Calls within it, %")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, metadata={"Date": None})


def draw(comparisons: Sequence[Comparison], results: Results, folder: Path) -> None:
    sound = {run: each for run, each in results.items() if is_sound(run, each)}
    cases = dict.fromkeys(c.own.case for c in comparisons if c.group == "gpu/chart")
    figures = {name: new_figure() for name in ("bandwidth", "jobs")}
    draw_sizes(figures["bandwidth"].subplots(), list(cases), sound)
    draw_jobs(figures["jobs"].subplots(), sound)
    for name, each in figures.items():
        each.savefig(folder / f"{name}.svg", metadata={"Date": None})
