#!/usr/bin/env python3
"""Times medians and quantiles beside the flat sum and a peer: PyTorch on a GPU, NumPy on a CPU.

Every answer is checked against the peer's sort, and a wrong one ends the run with status 1.
A missed target is only reported.
"""

import argparse
import ctypes
import importlib
import os
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

TYPES = {"float16": 1, "float32": 3, "float64": 4, "int8": 5, "int32": 7, "int64": 8}
FIVE = (0.05, 0.25, 0.5, 0.75, 0.95)
PERCENTILES = tuple(i / 100 for i in range(1, 100))


class Call(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_void_p) for name in ("x", "mask", "fractions", "out")),
        *((name, ctypes.c_int64) for name in ("type", "out_type", "rows", "columns")),
        *((name, ctypes.c_int64) for name in ("axis", "count")),
    )


@dataclass(frozen=True)
class Case:
    length: int = 0  # of a line; 0 for the whole array
    axis: int = 1
    fractions: tuple[float, ...] = (0.5,)
    target: float = 0  # in flat sums, on a GPU
    data: str = "uniform"
    dtype: str = "float32"
    is_masked: bool = False

    def __str__(self) -> str:
        what = (
            "median" if len(self.fractions) == 1 else f"{len(self.fractions)} quantiles"
        )
        lines = f"rows of {self.length}" if self.axis else f"down {self.length} rows"
        shape = lines if self.length else "whole"
        return (
            f"{what}, {shape}, {self.data} {self.dtype}" + ", masked" * self.is_masked
        )


def list_cases() -> Iterator[Case]:
    for case in Case(0, 1, target=3.5), Case(0, 1, FIVE, 5), Case(4096, 1), Case(64, 0):
        for data in ("uniform", "normal", "sorted", "constant", "two-valued"):
            yield replace(
                case, data=data, target=(case.target or 5) * (data == "uniform")
            )
        for dtype in ("float64", "float16", "int8", "int32", "int64"):
            yield replace(case, dtype=dtype, target=0)
        yield replace(case, dtype="float64", data="two-valued", target=0)
        yield replace(case, is_masked=True, target=0)
    for length in (3, 8, 20, 100, 365, 512, 600, 1500, 10000, 50000, 1 << 20):
        yield from (Case(length, 1), Case(length, 0))
    yield from (Case(64, 1), Case(4096, 0), Case(4096, 1, FIVE), Case(64, 0, FIVE))
    yield Case(fractions=PERCENTILES)


class Bench:
    def __init__(self, args: argparse.Namespace) -> None:
        self.on_gpu = args.side == "gpu"
        self.lib: Any = importlib.import_module("torch" if self.on_gpu else "numpy")
        self.calls = ctypes.CDLL(str(args.build / "bench/libbench-quantile-calls.so"))
        self.bytes = 1 << (args.bytes or (30 if self.on_gpu else 26))
        if self.on_gpu:
            self.lib.set_default_device("cuda")
            self.lib.manual_seed(args.seed)
        else:
            self.random = self.lib.random.default_rng(args.seed)

    def draw(self, data: str, dtype: str, count: int) -> Any:
        lib = self.lib
        if self.on_gpu:
            drawn = lib.float64 if dtype.endswith("64") else lib.float32
            x = (lib.randn if data == "normal" else lib.rand)(count, dtype=drawn)
        else:
            x = (
                self.random.standard_normal if data == "normal" else self.random.random
            )(count)
        if data == "sorted":
            x = self.sort(x, 0)
        elif data in ("constant", "two-valued"):
            x = 0.1 + x.round() * (0 if data == "constant" else 0.6)
        elif dtype.startswith("int"):
            x = (x - 0.5) * 2.0 ** (int(dtype[3:]) - 1)
        return lib.asarray(x, dtype=getattr(lib, dtype))

    def sort(self, x: Any, axis: int) -> Any:
        return self.lib.sort(x, axis)[0] if self.on_gpu else self.lib.sort(x, axis)

    def address(self, array: Any) -> int:
        return int(array.data_ptr() if self.on_gpu else array.ctypes.data)

    def time(self, side: Callable[[], Any], repeats: int) -> float:
        """The least of some calls, in microseconds."""
        wait = self.lib.cuda.synchronize if self.on_gpu else lambda: None
        least = float("inf")
        for _ in range(repeats):
            wait()
            start = time.perf_counter()
            side()
            wait()
            least = min(least, time.perf_counter() - start)
        return 1e6 * least

    def time_own(self, function: Any, call: Call) -> float:
        def side() -> None:
            if function(ctypes.byref(call)):
                raise SystemExit(f"{function.__name__} failed")

        return self.time(side, 7 if self.on_gpu else 3)

    def time_sum(self) -> float:
        x = self.draw("uniform", "float32", self.bytes // 4)
        return self.time_own(self.calls.flat_sum, Call(self.address(x), columns=len(x)))

    def time_peer(self, case: Case, x: Any) -> float:
        lib = self.lib
        if len(case.fractions) > 1 and self.on_gpu:
            # Its quantile() sorts, and refuses arrays of this size.
            return self.time(lambda: lib.sort(x, case.axis), 2)
        if len(case.fractions) > 1:
            return self.time(lambda: lib.quantile(x, case.fractions, case.axis), 1)
        axis = (case.axis,) if case.length else ()
        return self.time(lambda: lib.median(x, *axis), 2 if self.on_gpu else 1)

    def check(self, case: Case, x: Any, out: Any) -> None:
        lib = self.lib
        lines = self.sort((x if case.axis else x.T)[:2000], 1)
        for fraction, got in zip(case.fractions, out[:, :2000], strict=True):
            rank, weight = divmod(fraction * (lines.shape[1] - 1), 1)
            low, high = (
                lib.asarray(lines[:, int(rank) + up], dtype=lib.float64)
                for up in (0, weight > 0)
            )
            gap = high - low
            wanted = low + gap * weight if weight < 0.5 else high - gap * (1 - weight)
            if not (lib.asarray(wanted, dtype=got.dtype) == got).all():
                raise SystemExit(f"wrong: {case}")

    def compare(self, case: Case) -> tuple[float, float]:
        """Sumac's time and the peer's. A mask keeps everything, so the answer stays the same."""
        lib = self.lib
        count = self.bytes * 8 // int(re.sub(r"\D", "", case.dtype))
        length = case.length or count
        lines = count // length
        x = self.draw(case.data, case.dtype, lines * length)
        x = x.reshape((lines, length) if case.axis else (length, lines))
        out_type = "float64" if case.dtype.endswith("64") else "float32"
        out = lib.zeros((len(case.fractions), lines), dtype=getattr(lib, out_type))
        mask = lib.ones(x.shape if case.is_masked else 0, dtype=lib.uint8)
        fractions = (ctypes.c_double * len(case.fractions))(*case.fractions)
        call = Call(self.address(x), self.address(mask) if case.is_masked else None)
        call.fractions, call.count = ctypes.addressof(fractions), len(fractions)
        call.out, call.type, call.out_type = (
            self.address(out),
            TYPES[case.dtype],
            TYPES[out_type],
        )
        (call.rows, call.columns), call.axis = x.shape, case.axis
        own = self.time_own(self.calls.quantiles, call)
        self.check(case, x, out)
        return own, self.time_peer(case, x)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("side", choices=("cpu", "gpu"))
    parser.add_argument(
        "--match", default="", help="a pattern for the names of the cases"
    )
    parser.add_argument(
        "--bytes", type=int, help="their logarithm: 30 on a GPU, 26 on a CPU"
    )
    parser.add_argument("--threads", default="1", help="of the CPU")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--build", type=Path, default=Path(__file__).parents[1] / "build/default"
    )
    args = parser.parse_args()
    os.environ.update(
        OMP_NUM_THREADS=args.threads,
        SUMAC_EXECUTOR="device" if args.side == "gpu" else "cpu",
    )
    bench = Bench(args)
    flat = bench.time_sum()
    print(f"The flat sum of {bench.bytes >> 20} MiB takes {flat:.0f} µs.\n")
    print("| Case | µs | Flat sums | Peer, µs | Times as fast | Target |")
    print("|---|--:|--:|--:|--:|---|")
    for case in list_cases():
        if re.search(args.match, str(case)):
            own, peer = bench.compare(case)
            limit = case.target * flat if bench.on_gpu else peer
            verdict = "" if not limit else "met" if own <= limit else "missed"
            figures = f"{own:.0f} | {own / flat:.2f} | {peer:.0f} | {peer / own:.1f}"
            print(f"| {case} | {figures} | {verdict} |", flush=True)


if __name__ == "__main__":
    main()
