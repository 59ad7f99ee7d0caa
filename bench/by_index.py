#!/usr/bin/env python3
"""Times sums and counts by index beside their peers. A GPU needs PyTorch, and a CPU NumPy.

The terms are doubles of both signs that span 15 decades, and the indices are int32.
Exits with 1 if an answer was wrong. A missed target is only reported.
"""

import argparse
import ctypes
import importlib
import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

GPU_BYTES_A_SECOND = 3.05e12
Side = Callable[[], Any]


class Call(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_void_p) for name in ("x", "indices", "edges", "out")),
        *((name, ctypes.c_int64) for name in ("n", "bins")),
    )


class Bench:
    def __init__(self, args: argparse.Namespace) -> None:
        self.on_gpu = args.side == "gpu"
        self.np: Any = importlib.import_module("numpy")
        self.torch: Any = importlib.import_module("torch") if self.on_gpu else None
        self.wanted: Any = None  # the answer, once a side has been checked
        self.random = self.np.random.default_rng(args.seed)
        self.calls = ctypes.CDLL(str(args.build / "bench/libbench-bin-calls.so"))
        if self.on_gpu:
            self.kernels = ctypes.CDLL(str(args.build / "bench/libbench-bins.so"))
        self.terms = self.random.choice([-1.0, 1.0], args.count)
        self.terms *= 10 ** self.random.uniform(0, 15, args.count)

    def place(self, array: Any) -> Any:
        return self.torch.from_numpy(array).cuda() if self.on_gpu else array

    def set_case(self, bins: int, order: str, count: int) -> None:
        np = self.np
        if order == "random":
            indices = self.random.integers(0, bins, count, np.int32)
        elif order == "nearly sorted":
            indices = np.arange(count) * bins // count
            indices = (indices + self.random.integers(0, 8, count)) % bins
        else:
            indices = np.full(count, bins // 3)
        self.host = self.terms[:count], indices.astype(np.int32)
        self.x, self.indices = map(self.place, self.host)
        self.edges = self.place(np.arange(bins + 1, dtype=np.int32))
        self.out = self.place(np.zeros(bins))
        arrays = self.x, self.indices, self.edges, self.out
        addresses = (a.data_ptr() if self.on_gpu else a.ctypes.data for a in arrays)
        self.call = Call(*addresses, count, bins)

    def time(self, side: Side) -> float:
        """In microseconds."""
        samples = []
        for _ in range(7 if self.on_gpu else 3):
            start = time.perf_counter()
            side()
            if self.on_gpu:
                self.torch.cuda.synchronize()
            samples.append(1e6 * (time.perf_counter() - start))
        return median(samples) if self.on_gpu else min(samples)

    def native(self, function: Any, counts: bool = False) -> float:
        def side() -> None:
            if function(ctypes.byref(self.call)):
                raise SystemExit(f"{function.__name__} failed")

        microseconds = self.time(side)
        np, bins = self.np, self.call.bins
        got = self.out.cpu().numpy() if self.on_gpu else self.out
        got = got.view(np.int32)[:bins] if counts else got
        if self.wanted is None:
            terms = None if counts else self.host[0]
            self.wanted = np.bincount(self.host[1], terms, bins)
        if not np.allclose(got, self.wanted, 1e-9, 0 if counts else 1e9):
            raise SystemExit(f"{function.__name__} is wrong for {bins} bins")
        return microseconds

    def sums(self, bins: int, order: str, count: int) -> float:
        self.set_case(bins, order, count)
        self.wanted = None
        return self.native(self.calls.sum_by_index)

    def deterministic(self) -> float:
        self.torch.use_deterministic_algorithms(True)
        return self.time(partial(self.out.index_add_, 0, self.indices, self.x))


def report(case: str, own: float, peer_name: str, peer: float, target: float) -> None:
    verdict = "" if not target else "met" if own <= 1.05 * target * peer else "missed"
    print(
        f"| {case} | {own:.0f} | {peer_name} | {peer:.0f} | {own / peer:.2f} "
        f"| {target or ''} | {verdict} |",
        flush=True,
    )


def compare_on_gpu(bench: Bench, log: int, count: int) -> None:
    times = {}
    for order in ("nearly sorted", "random"):
        case = f"2^{log} bins, {order}"
        own = times[order] = bench.sums(1 << log, order, count)
        atomics = bench.native(bench.kernels.atomic_add)
        if log <= 12:
            report(case, own, "reading", 12e6 * count / GPU_BYTES_A_SECOND, 2.2)
        report(case, own, "atomicAdd", atomics, (log > 12) * (2.3 if log <= 20 else 3))
        report(case, own, "PyTorch, deterministic", bench.deterministic(), 0.33)
        kernel = bench.native(bench.kernels.own_kernel)
        report(f"{case}, in your kernel", kernel, "atomicAdd", atomics, 0)
    if log <= 16:
        bench.wanted = None
        cub = bench.native(bench.kernels.cub_histogram, True)
        for side in (bench.calls.count_by_index, bench.calls.histogram):
            case = f"2^{log} bins, {side.__name__}"
            report(case, bench.native(side, True), "CUB", cub, 1.05)
    same = bench.sums(1 << log, "the same", count)
    report(f"2^{log} bins, one index", same, "random", times["random"], 2)


def compare_on_cpu(bench: Bench, log: int, count: int, threads: int) -> None:
    for order in ("nearly sorted", "random"):
        case, own = f"2^{log} bins, {order}", bench.sums(1 << log, order, count)
        if threads > 1:
            report(case, own, "omp atomic", bench.native(bench.calls.omp_atomic), 1)
        else:
            side = partial(bench.np.bincount, bench.indices, bench.x, 1 << log)
            report(case, own, "NumPy", bench.time(side), 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("side", choices=("cpu", "gpu"))
    add("--build", type=Path, default=Path(__file__).parent.parent / "build/default")
    add("--seed", type=int, default=1)
    add("--count", type=int, default=1 << 26)
    add("--threads", type=int, default=1, help="of the CPU")
    add("--bins", type=int, nargs="+", default=[8, 12, 16, 20, 24], help="logarithms")
    args = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = str(args.threads)
    os.environ["SUMAC_EXECUTOR"] = "device" if args.side == "gpu" else "cpu"
    bench = Bench(args)
    print("| Case | µs | Peer | µs | Ratio | Target | |\n|---|--:|---|--:|--:|--:|---|")
    for log in args.bins:
        if bench.on_gpu:
            compare_on_gpu(bench, log, args.count)
        else:
            compare_on_cpu(bench, log, args.count, args.threads)
    whole, tenth = (bench.sums(1 << 16, "random", args.count // n) for n in (1, 10))
    report("2^16 bins, random", whole, "a tenth of the data", tenth, 10)


if __name__ == "__main__":
    main()
