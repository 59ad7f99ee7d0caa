"""Every comparison that the benchmark makes, with its target."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import NamedTuple

CPU_PEERS = ("simd", "simd-avx512", "openblas", "numpy")
CLAUSES = ("clause", "clause-spin")

FLOATS = ("f16", "bf16", "f32", "f64")
INTEGERS = tuple(f"{sign}{bits}" for sign in "iu" for bits in (8, 16, 32, 64))
COMPLEXES = ("cf32", "cf64")
TYPES = {
    "NUMBERS": FLOATS + INTEGERS + COMPLEXES,
    "REALS": FLOATS + INTEGERS,
    "INEXACT": FLOATS + COMPLEXES,
    "INTEGERS": INTEGERS,
    "COMPLEX": COMPLEXES,
    "F32_F64": ("f32", "f64"),
}
OPERATOR_LIST = Path(__file__).resolve().parent.parent / "src/ops/list.h"
# The columns of each operator's row, by its name.
ROWS = {
    columns[0]: columns
    for line in re.findall(r"^ROW\((.*)", OPERATOR_LIST.read_text(), re.MULTILINE)
    if (columns := re.findall(r"\w+", line))
}
INPUTS_COLUMN, TYPES_COLUMN = 2, 5
WEIGHTED = (
    f"weighted_{job}" for job in ("mean", "exact_mean", "variance", "statistics")
)
# These have a target of their own.
STATISTICS = (*WEIGHTED, "exact_mean", "stddev", "covariance", "logsumexp")


class Run(NamedTuple):
    """One case, named as harness/bench.h says, on one side."""

    side: str
    case: str


@dataclass(frozen=True)
class Comparison:
    """Sumac's time over that of the fastest peer, which should be at most `limit`.

    With no peers, `limit` is in seconds. With `per_byte`, each time is divided by its bytes.
    """

    group: str
    own: Run
    peers: Sequence[Run]
    limit: float | None = None
    per_byte: bool = False

    @property
    def name(self) -> str:
        return f"{self.group}/{self.own.case}"


def element_bytes(type_name: str) -> int:
    bits = int(type_name.lstrip("bcfiu"))
    return bits // (4 if type_name in COMPLEXES else 8)


def flat(job: str, type_name: str, log2_bytes: int) -> str:
    """The case whose operands take 2^log2_bytes together."""
    operands = (
        int(ROWS[job][INPUTS_COLUMN]) if job in ROWS else 1 + job.startswith("weighted")
    )
    per_element = (operands * element_bytes(type_name)).bit_length() - 1
    return f"{job}/{type_name}/2^{log2_bytes - per_element}"


def shape(rank: int, count: int) -> str:
    """A square or cube of about `count` elements."""
    return "x".join([str(round(count ** (1 / rank)))] * rank)


def axis_cases(log2_count: int) -> Iterator[str]:
    for extents in (
        shape(2, 2**log2_count),
        f"2^{log2_count - 2}x4",
        f"4x2^{log2_count - 2}",
    ):
        yield from (f"sum/f32/{extents}/axis={axis}" for axis in (0, 1))
    yield f"sum/f32/{shape(3, 2**log2_count)}/axis=1"


def against(
    group: str, case: str, sides: Sequence[str], limit: float | None = None
) -> Comparison:
    """Sumac against other sides on the same case. A group begins with Sumac's side."""
    return Comparison(
        group, Run(group[:3], case), [Run(side, case) for side in sides], limit
    )


def relative(
    group: str,
    case: str,
    other: str,
    limit: float | None = None,
    per_byte: bool = False,
) -> Comparison:
    """Sumac against itself on another case."""
    return Comparison(
        group, Run(group[:3], case), [Run(group[:3], other)], limit, per_byte
    )


def gpu_flat(big: int) -> Iterator[Comparison]:
    for job, type_name in product(
        ("sum", "min", "max", "argmax"), ("f32", "f64", "i32")
    ):
        limits = {f"{job}/{type_name}/2^10": 0.85}
        limits |= {f"{job}/{type_name}/2^{n}": 0.7 for n in (16, 18, 20) if n < big - 7}
        limits[flat(job, type_name, big - 4)] = 0.92
        limits[flat(job, type_name, big)] = 1.03
        yield from (
            against("gpu/flat", case, ["cub"], limit) for case, limit in limits.items()
        )
        largest = flat(job, type_name, big)
        yield Comparison(
            "gpu/directive", Run("directive", largest), [Run("cub", largest)], 1.2
        )
        for case in f"{job}/{type_name}/2^10", largest:
            yield from (against("gpu/clause", case, [side]) for side in CLAUSES)
    for n, side in product(range(10, big + 1, 2), ("cub", *CLAUSES, "directive")):
        yield against("gpu/chart", f"sum/f32/2^{n}", [side])


def gpu_sweep(big: int) -> Iterator[Comparison]:
    for job, row in ROWS.items():
        for type_name in TYPES[row[TYPES_COLUMN]] if job not in STATISTICS else ():
            tuned = element_bytes(type_name) >= 4 or job in ("sum", "min", "max")
            # The exact operators have targets of their own.
            limit = 1 / 0.85 if tuned and not job.startswith("exact") else None
            yield relative(
                "gpu/sweep", flat(job, type_name, big), flat("sum", "f32", big), limit
            )


def gpu_statistics(big: int) -> Iterator[Comparison]:
    for type_name, job in product(("f32", "f64"), STATISTICS):
        case = flat(job, type_name, big)
        yield relative("gpu/statistics", case, flat("sum", "f32", big), 1.2)
    yield against("gpu/statistics", flat("logsumexp", "f32", big), ["torch"], 1.0)


def gpu_shapes(big: int) -> Iterator[Comparison]:
    count = 2 ** (big - 2)
    plain, top = flat("sum", "f32", big), flat("top", "f32", big)
    for job in "sum", "min", "max":
        yield relative("gpu/box", f"{job}/f32/{shape(2, count)}/pad=3", plain, 1.15)
    for halo in 1, 2:
        yield relative("gpu/box", f"sum/f32/{shape(3, count)}/halo={halo}", plain, 1.15)
    for case in axis_cases(big - 2):
        yield against(
            "gpu/axis", case, ["torch"], 0.4 if case.endswith("x4/axis=1") else 1.05
        )
        yield relative("gpu/axis", case, plain, per_byte=True)
    yield against("gpu/segments", f"{plain}/segments=4096", ["cub"], 1.1)
    eights, uneven = f"{plain}/segments=8", f"{plain}/segments=power_law"
    yield relative("gpu/segments", eights, plain, 1.25, per_byte=True)
    yield relative("gpu/segments", uneven, plain, 2.5)
    for case in eights, uneven:
        yield against("gpu/segments", case, ["cub"])
    for case in f"{top}/k=16", f"{top}/k=16/data=ascending", f"{top}/k=2048":
        yield relative("gpu/top", case, plain, 1.5 if case.endswith("k=16") else None)
        yield against("gpu/top", case, ["torch"])
    fields = f"weighted_sums/f32/{shape(2, count // 5)}/halo=2"
    yield relative("gpu/many", fields, plain, 1.15, per_byte=True)
    yield relative("gpu/many", f"dot_many/f32/2^{big - 5}/k=7", plain, per_byte=True)


def gpu_scans(big: int) -> Iterator[Comparison]:
    for type_name, limit in ("u32", 1.05), ("u64", 1.05), ("f32", 1.15), ("f64", 1.15):
        for n in 10, 13, 16, 18, 20:
            if n < big - 3:
                yield against("gpu/scan", f"scan/{type_name}/2^{n}", ["cub"], 1.0)
        yield against("gpu/scan", flat("scan", type_name, big), ["cub"], limit)
    copy = Run("cub", flat("copy", "u32", big))
    yield Comparison("gpu/scan", Run("gpu", flat("scan", "u32", big)), [copy])


def selections(side: str, size: int) -> Iterator[Comparison]:
    group = f"{side}/select"
    peers, limit = (["cub"], 1.05) if side == "gpu" else (["numpy"], 1.0)
    masked = [flat(job, "f32", size) for job in ("select", "partition")]
    for case, via in product(masked, ("", "/via=fused", "/via=lambda")):
        if via or side == "gpu":
            yield against(group, case + via, peers, limit)
    for data, case in product(("ascending", "constant", "two_valued"), masked):
        fused = f"{case}/via=fused"
        yield against(group, f"{fused}/data={data}", peers, limit)
        yield relative(group, f"{fused}/data={data}", fused, 2)


def exact(side: str, size: int) -> Iterator[Comparison]:
    group = f"{side}/exact"
    for type_name in "f32", "f64":
        case, plain = flat("exact_sum", type_name, size), flat("sum", type_name, size)
        dot = flat("dot", type_name, size)
        on_gpu = side == "gpu"
        if on_gpu:
            yield against(group, f"{case}/data=15_decades", ["cub"], 1.05)
        yield relative(group, f"{case}/data=15_decades", plain, 1.1 if on_gpu else 2)
        yield relative(
            group, f"exact_{dot}/data=15_decades", dot, 1.3 if on_gpu else None
        )
        yield relative(group, f"{case}/data=whole_range", plain, 20)


def gpu_users(big: int) -> Iterator[Comparison]:
    for type_name in "f32", "f64":
        plain, argmax = flat("sum", type_name, big), flat("argmax", type_name, big)
        yield relative("gpu/user", f"{plain}/via=user", plain, 1.03)
        own = Run("gpu", f"{argmax}/via=user")
        yield Comparison("gpu/user", own, [Run("cub", argmax)], 1.1)
        count = 2**big // element_bytes(type_name)
        for job, points in ("distance_sq", count // 2), ("stencil", count):
            case = f"{job}/{type_name}/{shape(3, points)}/halo=1/via=fused"
            yield relative("gpu/fused", case, plain, 1.15, per_byte=True)
    for job, type_name in product(("warp_reduce", "warp_scan"), ("f32", "u32")):
        yield against("gpu/warp", f"{job}/{type_name}/2^{big - 6}", ["cub"], 1.1)


def lambdas(side: str, size: int) -> Iterator[Comparison]:
    count = 2**size // element_bytes("f64")
    for job, points in ("distance_sq", count // 2), ("stencil", count):
        case = f"{job}/f64/{shape(3, points)}/halo=1/via="
        yield relative(f"{side}/lambda", f"{case}lambda", f"{case}fused", 1.1)


def gpu_queues(big: int) -> Iterator[Comparison]:
    yield Comparison("gpu/queue", Run("gpu", "sum/f32/2^10/via=submit"), [], 4.5e-6)
    for case in "sum/f32/2^10", flat("sum", "f32", big - 4):
        yield relative("gpu/queue", f"{case}/via=chain", case, 1.1)


def gpu_scaling(big: int) -> Iterator[Comparison]:
    """Ten times the data should take about ten times the time."""
    rows = 2 ** (big - 15)
    for case in (
        "sum/f32/{count}",
        "sum/f32/{rows}x4096/halo=1",
        "sum/f32/{rows}x4096/axis=0",
        "sum/f32/{rows}x4096/axis=1",
        "sum/f32/{count}/segments=4096",
        "top/f32/{count}/k=16",
        "scan/f32/{count}",
    ):
        large, small = (case.format(rows=r, count=r * 4096) for r in (10 * rows, rows))
        yield relative("gpu/tenfold", large, small, 11)


def cpu(big: int) -> Iterator[Comparison]:
    in_cache, in_memory = 17, big - 1
    # The order keeps cases with the same data together, since it is slow to generate.
    for size, type_name in product((in_cache, in_memory), ("f32", "f64")):
        for job in "sum", "max", "argmax", "nrm2":
            yield against("cpu/flat", flat(job, type_name, size), CPU_PEERS, 1.0)
        yield against("cpu/flat", flat("variance", type_name, size), ["numpy"], 1 / 4)
        plain = flat("sum", type_name, size)
        yield relative("cpu/user", f"{plain}/via=user", plain, 1.1)
        yield against("cpu/flat", flat("dot", type_name, size), CPU_PEERS, 1.0)
        for job in (
            "weighted_mean",
            "weighted_variance",
            "stddev",
            "covariance",
            "logsumexp",
        ):
            yield against("cpu/statistics", flat(job, type_name, size), ["numpy"], 1.0)
    for case in axis_cases(in_memory - 2):
        yield against("cpu/axis", case, ["numpy"], 1.0)
        yield relative(
            "cpu/axis", case, flat("sum", "f32", in_memory), 1 / 0.7, per_byte=True
        )
    yield against("cpu/scan", flat("scan", "f32", in_cache - 1), CPU_PEERS[:2], 1 / 3)
    yield from exact("cpu", in_memory)
    yield Comparison("cpu/call", Run("cpu", "sum/f64/16"), [], 50e-9)
    reads = [
        Run(side, f"{flat('xor', 'u64', big + 1)}/threads=all")
        for side in CPU_PEERS[:2]
    ]
    for job in "sum", "max", "argmax", "nrm2", "dot":
        own = Run("cpu", f"{flat(job, 'f32', big + 1)}/threads=all")
        yield Comparison("cpu/cores", own, reads, 1 / 0.9)


def comparisons(shrink: int) -> list[Comparison]:
    """All of them, with the large sizes divided by 2^shrink."""
    big = 30 - shrink
    on_gpu = (
        gpu_flat,
        gpu_shapes,
        gpu_scans,
        gpu_users,
        gpu_queues,
        gpu_sweep,
        gpu_statistics,
        gpu_scaling,
    )
    return [
        *(row for part in on_gpu for row in part(big)),
        *selections("gpu", big),
        *exact("gpu", big),
        *lambdas("gpu", big),
        *cpu(big),
        *selections("cpu", big - 3),
        *lambdas("cpu", big - 1),
    ]
