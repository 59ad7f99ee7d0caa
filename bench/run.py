#!/usr/bin/env python3
"""Runs the benchmark's sides one after another, and compares Sumac with its peers and targets.

Exits with 1 if an answer was wrong or a call failed. A missed target is only reported.
"""

import argparse
import importlib.util
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import charts
import report
from cases import Run, comparisons
from report import Measurement

HERE = Path(__file__).resolve().parent
NO_HARDWARE = 77
MOST_CRASHES = 4
CPU_INFO = Path("/proc/cpuinfo")
HAS_AVX512 = CPU_INFO.exists() and "avx512vl" in CPU_INFO.read_text()


@dataclass(frozen=True)
class Side:
    program: (
        str  # in the build's bench folder, or the library that array_peers.py is to use
    )
    on_gpu: bool
    environment: Mapping[str, str] = field(default_factory=dict)
    runs_here: bool = True

    def command(self, folder: Path) -> list[str] | None:
        if not self.program.startswith("bench-"):
            installed = importlib.util.find_spec(self.program)
            peers = [sys.executable, str(HERE / "array_peers.py"), self.program]
            return peers if installed else None
        path = folder / self.program
        return [str(path)] if self.runs_here and path.exists() else None


ON_DEVICE = {"OMP_TARGET_OFFLOAD": "MANDATORY"}
# Idle threads would spin for 200 ms after filling an array, and one that shares a core with the
# timed thread slows it by up to half. LLVM's soft pause does not cut that short.
ON_HOST = {"OMP_WAIT_POLICY": "passive"}
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}
# An OpenBLAS that is older than the processor would fall back to SSE kernels.
BEST_KERNELS = {"OPENBLAS_CORETYPE": "SkylakeX"} if HAS_AVX512 else {}
SIDES = {
    "gpu": Side("bench-gpu", True, ON_DEVICE | {"SUMAC_ENGINE": "tuned"}),
    "cub": Side("bench-cub", True),
    "directive": Side("bench-gpu", True, ON_DEVICE | {"SUMAC_ENGINE": "directive"}),
    "clause": Side("bench-clause", True, ON_DEVICE),
    "clause-spin": Side("bench-clause-spin", True, ON_DEVICE),
    "torch": Side("torch", True),
    "cpu": Side("bench-cpu", False, ON_HOST | {"OMP_TARGET_OFFLOAD": "DISABLED"}),
    "simd": Side("bench-simd", False, ON_HOST),
    "simd-avx512": Side("bench-simd-avx512", False, ON_HOST, runs_here=HAS_AVX512),
    "openblas": Side("bench-openblas", False, ON_HOST | ONE_THREAD | BEST_KERNELS),
    "numpy": Side("numpy", False, ONE_THREAD),
}


def measure(
    side: Side, command: Sequence[str], cases: Sequence[str]
) -> Iterator[tuple[str, Measurement]]:
    """Runs the cases in one process, and goes on in another if a case crashes or hangs."""
    for _ in range(MOST_CRASHES):
        done = subprocess.run(
            [*command, *cases],
            env={**os.environ, **side.environment},
            stdout=subprocess.PIPE,
            text=True,
            check=False,
        )
        if done.returncode == NO_HARDWARE:
            return
        for line in done.stdout.splitlines():
            if cases and line.startswith(f"{cases[0]},"):
                case, seconds, size, status = line.split(",", 3)
                yield case, Measurement(float(seconds), float(size), status)
                cases = cases[1:]
        if cases:
            hung = done.returncode == -signal.SIGALRM
            why = "timed out" if hung else f"exit status {done.returncode}"
            yield cases[0], Measurement(0, 0, f"failed: {why}")
            cases = cases[1:]
        if not cases:
            return
    print(f"gave up with {len(cases)} cases left", file=sys.stderr)


def run_side(
    name: str, cases: Sequence[str], args: argparse.Namespace
) -> dict[Run, Measurement]:
    side = SIDES[name]
    command = side.command(args.build / "bench")
    if command is None:
        print(
            f"{name}: skipped, since {side.program} is not available here",
            file=sys.stderr,
        )
        return {}
    seconds = args.seconds or (0.01 if side.on_gpu else 0.05)
    timeout = args.timeout or (10 if side.on_gpu else 120)
    start = time.monotonic()
    measured = measure(side, [*command, "-s", str(seconds), "-t", str(timeout)], cases)
    results = {Run(name, case): measurement for case, measurement in measured}
    print(
        f"{name}: {len(results)} cases in {time.monotonic() - start:.1f} s",
        file=sys.stderr,
    )
    return results


def one_to_keep(run: Run, old: Measurement, new: Measurement) -> Measurement:
    """The faster of two rounds, unless one failed."""
    return min(old, new, key=lambda each: (report.is_sound(run, each), each.seconds))


def side_names(text: str) -> list[str]:
    names = [name for name in text.split(",") if name != "none"]
    if unknown := set(names) - set(SIDES):
        raise argparse.ArgumentTypeError(
            f"no side is named {', '.join(sorted(unknown))}"
        )
    return names


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add(
        "filter",
        nargs="?",
        default="",
        type=pattern,
        help="a regex for the cases' names",
    )
    add("--list", action="store_true", help="print the names and run nothing")
    add(
        "--build",
        type=Path,
        default=HERE.parent / "build/default",
        help="the build folder",
    )
    add("--sides", type=side_names, help=f"some of {','.join(SIDES)}; or none")
    add(
        "--load",
        type=Path,
        action="append",
        default=[],
        help="start from this earlier CSV",
    )
    add("--csv", type=Path, help="write every measurement here")
    add(
        "--charts",
        type=Path,
        help="draw the GPU's charts in this folder (needs matplotlib)",
    )
    add(
        "--rows",
        choices=("brief", "all", "misses"),
        default="brief",
        help="what the table shows",
    )
    add("--markdown", action="store_true", help="print the table as Markdown")
    add("--seconds", type=float, help="time each case for this long")
    add(
        "--rounds",
        type=int,
        default=1,
        help="let the sides take this many turns, and keep each case's least median",
    )
    add("--timeout", type=int, help="give a case up after this many seconds")
    add(
        "--shrink",
        type=int,
        default=0,
        choices=range(15),
        help="halve large sizes this often",
    )
    return parser.parse_args()


def main() -> int:
    args = parse_arguments()
    everything = comparisons(args.shrink)
    chosen = [each for each in everything if args.filter.search(each.name)]
    if not chosen:
        sys.exit(f"no case matches {args.filter.pattern}; --list shows them")
    if args.list:
        print("\n".join(dict.fromkeys(each.name for each in chosen)))
        return 0

    results: dict[Run, Measurement] = {}
    for path in args.load:
        results |= report.load(path)
    runs = dict.fromkeys(run for each in chosen for run in (*each.peers, each.own))
    measured: dict[Run, Measurement] = {}
    for name in list(SIDES if args.sides is None else args.sides) * args.rounds:
        if cases := [run.case for run in runs if run.side == name]:
            for run, new in run_side(name, cases, args).items():
                measured[run] = one_to_keep(run, measured.get(run, new), new)
            results |= measured
        if args.csv:
            report.save(
                results, args.csv
            )  # after every side, in case the run is cut short
    if not results:
        sys.exit(f"nothing was measured: is the benchmark built in {args.build}?")
    if args.csv:
        report.save(results, args.csv)

    print(report.table(chosen, results, args.rows, args.markdown))
    if args.charts:
        charts.draw(everything, results, args.charts)
    return int(
        not all(report.is_sound(run, results[run]) for run in runs if run in results)
    )


if __name__ == "__main__":
    sys.exit(main())
