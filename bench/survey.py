#!/usr/bin/env python3
"""Times calls that are drawn from a seed, against the memory's limit and against peers.

Exits with 1 if an answer was wrong or a call failed. A missed target is only reported.
"""

import argparse
import importlib
import math
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import charts
from survey_calls import GROUPS, Call, draw
from survey_peers import Work, numpy_work, torch_work

# An H100's. The CPU's limit is measured beside each call.
LAUNCH_SECONDS, GPU_BYTES_A_SECOND = 10e-6, 3.05e12
# For each group's geometric mean, and then for the worst call. Bins are limited by more
# than their bytes, so the last group has none here: see by_index.py.
TARGETS = {"gpu": (1.25, 1.5, 2, 4), "cpu": (1.3, 1.5, 3, 8)}
MOST_OVER_PEER = 1.1


@dataclass
class Result:
    number: int
    call: Call
    seconds: float = math.inf
    limit: float = 1
    is_right: bool = False
    peer: float = math.inf

    @property
    def ratio(self) -> float:
        return self.seconds / self.limit

    def __str__(self) -> str:
        peer = f"{self.peer * 1e6:.0f}" if self.peer < math.inf else ""
        return (
            f"| {self.number} | {self.call} | {self.seconds * 1e6:.0f} "
            f"| {self.ratio:.2f} | {peer} |"
        )


def measure(results: Sequence[Result], args: argparse.Namespace) -> None:
    """Goes on in another process if a call fails."""
    command = [args.build / "bench/bench-survey", args.side]
    settings = {"OMP_NUM_THREADS": str(args.threads), "OMP_WAIT_POLICY": "passive"}
    while results:
        done = subprocess.run(
            command + ["unchecked"] * args.unchecked,
            input="".join(f"{each.call.encode()}\n" for each in results),
            env=os.environ | (settings if args.side == "cpu" else {}),
            stdout=subprocess.PIPE,
            text=True,
            check=False,
        )
        if done.returncode == 77:
            sys.exit("there is no GPU to survey")
        lines = done.stdout.splitlines()
        for each, line in zip(results, lines):
            each.seconds, each.limit, is_right = map(float, line.split())
            each.is_right = bool(is_right)
            if args.side == "gpu":
                each.limit = LAUNCH_SECONDS + each.call.bytes_moved / GPU_BYTES_A_SECOND
        results = results[len(lines) + 1 :]


def measure_peer(
    name: str, results: Sequence[Result], args: argparse.Namespace
) -> None:
    library = importlib.import_module(name)
    on_gpu = args.side == "gpu"
    make: Callable[[Call], Work] = partial(numpy_work, library)
    if name == "torch":
        library.set_num_threads(args.threads)
        make = partial(torch_work, library, "cuda" if on_gpu else "cpu")
    wait = library.cuda.synchronize if on_gpu else lambda: None
    for each in results:
        try:
            work = make(each.call)
            for _ in range(3 if on_gpu else 1):
                wait()
                start = time.perf_counter()
                if work is not None:
                    work()
                    wait()
                    each.peer = min(each.peer, time.perf_counter() - start)
        except (RuntimeError, TypeError):
            continue  # it lacks the type


def report(results: Sequence[Result], targets: Sequence[float], worst: int) -> None:
    print(
        "| Time over the limit | Calls | Geometric mean | Target | Median | 90% | Worst |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|")
    for group, target in zip(GROUPS, (*targets[:-1], "")):
        if ratios := sorted(r.ratio for r in results if r.call.group == group):
            marks = (ratios[int(p * (len(ratios) - 1))] for p in (0.5, 0.9, 1))
            print(
                f"| {group} | {len(ratios)} | {geometric_mean(ratios):.2f} | {target} |",
                *(f"{mark:.2f} |" for mark in marks),
            )
    ranked = sorted(results, key=lambda each: -each.ratio)
    beaten = [each for each in ranked if each.seconds > MOST_OVER_PEER * each.peer]
    cliffs = sum(r.ratio > targets[-1] for r in results if r.call.group != GROUPS[-1])
    print(
        f"\n{cliffs} took over {targets[-1]} times",
        f"the limit. Of {sum(each.peer < math.inf for each in results)} that a peer has,",
        f"{len(beaten)} took over {MOST_OVER_PEER} times its time.\n",
    )
    print("| Number | Call | µs | Over the limit | Peer, µs |\n|--:|---|--:|--:|--:|")
    print(*ranked[:worst], *(r for r in beaten if r not in ranked[:worst]), sep="\n")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("side", choices=("cpu", "gpu"))
    add("filter", nargs="?", default="", help="a regex for 'NUMBER DESCRIPTION'")
    add("--build", type=Path, default=Path(__file__).parent.parent / "build/default")
    add("--seed", type=int, default=1)
    add("--calls", type=int, default=500)
    add("--smallest", type=float, default=32, help="MiB that a call moves")
    add("--largest", type=float, default=1024)
    add("--threads", type=int, default=1, help="of the CPU")
    add("--peer", action="append", default=[], choices=("numpy", "torch"))
    add("--worst", type=int, default=20, help="how many calls to list")
    add("--unchecked", action="store_true", help="skip the check of the answers")
    add("--chart", type=Path, help="draw the distribution here (needs matplotlib)")
    return parser.parse_args()


def main() -> int:
    args = parse_arguments()
    sizes = int(args.smallest * 2**20), int(args.largest * 2**20)
    drawn = (Result(n, draw(args.seed, n, *sizes)) for n in range(args.calls))
    results = [r for r in drawn if re.search(args.filter, f"{r.number} {r.call}")]
    measure(results, args)
    sound = [each for each in results if each.is_right]
    for name in args.peer:
        measure_peer(name, sound, args)
    report(sound, TARGETS[args.side], args.worst)
    if args.chart:
        ratios = {g: [r.ratio for r in sound if r.call.group == g] for g in GROUPS}
        charts.draw_survey(ratios, args.chart)
    for each in results:
        if not each.is_right:
            print(f"WRONG OR FAILED: {each.number} {each.call}")
    return int(len(sound) < len(results))


if __name__ == "__main__":
    sys.exit(main())
