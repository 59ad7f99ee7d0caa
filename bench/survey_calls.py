"""Draws the survey's calls: any operator, type, shape and layout."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from cases import (
    COMPLEXES,
    FLOATS,
    INPUTS_COLUMN,
    INTEGERS,
    ROWS,
    TYPES,
    TYPES_COLUMN,
    element_bytes,
)

# As in survey/call.h.
Kind = IntEnum(
    "Kind",
    "REDUCE SCAN SCAN_BY_OFFSETS SCAN_BY_HEADS SEGMENTS KEYS SELECT TOP_K PASS"
    " BY_INDEX HISTOGRAM",
    start=0,
)
ROLES = ("x", "y", "weights", "mask", "marks", "out", "second")
TYPE_NUMBERS = ("", *TYPES["NUMBERS"])
KIND_SHARES = (50, 16, 2, 2, 8, 6, 6, 6, 4, 6, 2)
BINNED = (Kind.BY_INDEX, Kind.HISTOGRAM)
MOMENTS = ("mean", "exact_mean", "variance", "stddev", "statistics", "covariance")
NOT_BY_INDEX = ("prod", "nrm2", "logsumexp", "distance", *MOMENTS[1:])
SEGMENTED = (Kind.SCAN_BY_OFFSETS, Kind.SCAN_BY_HEADS, Kind.SEGMENTS, Kind.KEYS)
SCANS = (Kind.SCAN, Kind.SCAN_BY_OFFSETS, Kind.SCAN_BY_HEADS)
WEIGHED = (Kind.REDUCE, Kind.SCAN, *SEGMENTED, Kind.BY_INDEX)
RESULT_COLUMN = 6
LINE_BYTES = 64
GROUPS = (
    "Reductions",
    "Scans, segments, keys, selection",
    "Top-k, exact sums on axes",
    "By index, histograms",
)


@dataclass
class Operand:
    type: str  # empty for the operator's own result
    size: int
    extents: Sequence[int]
    strides: Sequence[int]
    start: int = 0
    used: float = 1  # the share of it that the call touches

    def bytes_moved(self) -> float:
        """Counts whole cache lines."""
        run, runs = self.size, 1
        for stride, extent in sorted(zip(map(abs, self.strides), self.extents)):
            if runs == 1 and stride * self.size <= run + LINE_BYTES:
                run += (extent - 1) * stride * self.size
            else:
                runs *= extent
        return self.used * runs * (run + (LINE_BYTES - self.size) * (runs > 1))


@dataclass
class Call:
    kind: Kind
    op: str
    axes: Sequence[int] = ()
    skip_nan: bool = False
    exclusive: bool = False
    length: int = 0
    k: int = 0
    layout: str = ""
    operands: dict[str, Operand] = field(default_factory=dict)

    @property
    def bytes_moved(self) -> int:
        return int(sum(each.bytes_moved() for each in self.operands.values()))

    @property
    def group(self) -> str:
        if self.kind in BINNED:
            return GROUPS[3]
        whole = len(self.axes) == len(self.operands["x"].extents)
        flat = whole and self.kind == Kind.REDUCE
        if self.kind == Kind.TOP_K or (self.op.startswith("exact") and not flat):
            return GROUPS[2]
        return GROUPS[self.kind not in (Kind.REDUCE, Kind.PASS)]

    def __str__(self) -> str:
        x, out = self.operands["x"], self.operands["out"]
        words = [
            self.kind.name.lower(),
            self.op,
            x.type + (f">{out.type}" if out.type else ""),
            "x".join(map(str, x.extents)),
            "axes=" + ",".join(map(str, self.axes)) if len(x.extents) > 1 else "",
            self.layout,
            f"length={self.length}" if self.length else "",
            f"bins={out.extents[0]}" if self.kind in BINNED else "",
            f"k={self.k}" if self.k else "",
            "skip_nan" if self.skip_nan else "",
            *(role for role in ("mask", "weights") if role in self.operands),
        ]
        return " ".join(filter(None, words))

    def encode(self) -> str:
        """As survey/main.c reads it."""
        numbers = [self.kind, sum(1 << axis for axis in self.axes), self.skip_nan]
        numbers += [self.exclusive, self.length, self.k]
        for role in ROLES:
            each = self.operands.get(role, Operand("", 0, (), ()))
            numbers += [TYPE_NUMBERS.index(each.type), len(each.extents), each.start]
            numbers += [n for pair in zip(each.extents, each.strides) for n in pair]
        numbers.append(self.bytes_moved)
        return " ".join([self.op, *(str(int(number)) for number in numbers)])


def result_bytes(op: str, type_name: str) -> int:
    size = element_bytes(type_name)
    part = size // 2 if type_name in COMPLEXES else size
    real = 8 if type_name in INTEGERS else max(part, 4)
    wide = size if type_name in COMPLEXES else real
    return {
        "SAME": size,
        "WIDE": wide,
        "MEAN": wide,
        "REAL": real,
        "NORM": real,
        "MAGNITUDE": part,
        "FLAG": 1,
        "TALLY": 8,
        "RANGE": 2 * size,
        "LOCATION": 16,
        "COVARIANCE": 2 * real,
        "STATISTICS": 8 + 2 * real + max(2 * size, 8),
    }[ROWS[op][RESULT_COLUMN]]


def dense(extents: Sequence[int], order: Sequence[int]) -> list[int]:
    """The strides, if the axes lie in this order from the slowest."""
    return [
        math.prod(extents[inner] for inner in order[order.index(axis) + 1 :])
        for axis in range(len(extents))
    ]


class Drawer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def chance(self, percent: int) -> bool:
        return self.random.randrange(100) < percent

    def log_uniform(self, low: float, high: float) -> int:
        return round(math.exp(self.random.uniform(math.log(low), math.log(high))))

    def extents(self, rank: int, count: int) -> list[int]:
        cuts = sorted(self.random.random() for _ in range(rank - 1))
        spare = max(math.log2(count) - rank, 0)
        logs = sorted(1 + spare * (b - a) for a, b in zip([0, *cuts], [*cuts, 1]))
        short = [round(2 ** (round(n) if self.chance(30) else n)) for n in logs[:-1]]
        extents = [*short, max(count // math.prod(short), 2)]
        self.random.shuffle(extents)
        return extents

    def operator(self, kind: Kind) -> tuple[str, str]:
        if kind in (Kind.SELECT, Kind.TOP_K, Kind.PASS):
            types = {Kind.SELECT: "NUMBERS", Kind.TOP_K: "REALS", Kind.PASS: "F32_F64"}
            return "sum", self.random.choice(TYPES[types[kind]])
        if kind == Kind.HISTOGRAM:
            return self.random.choice(["sum", "count"]), self.random.choice(
                TYPES["REALS"]
            )
        lacking = NOT_BY_INDEX if kind in BINNED else ("exact",) * (kind in SCANS)
        op = self.random.choice([op for op in ROWS if not op.startswith(lacking)])
        taken = TYPES[ROWS[op][TYPES_COLUMN]]
        if kind in BINNED and ("abs" in op or op in ("asum", "sumsq")):
            taken = TYPES["REALS"]
        return op, self.random.choice(taken)

    def output_type(self, call: Call, type_name: str) -> str:
        if call.kind in (Kind.SELECT, Kind.TOP_K, Kind.PASS):
            return type_name
        result = ROWS[call.op][RESULT_COLUMN]
        if result == "LOCATION":
            return "i64" if self.chance(50) else ""
        if type_name in FLOATS and result in ("WIDE", "NORM", "MEAN", "REAL"):
            return self.random.choice(["", "", "", "f64", type_name])
        if type_name in INTEGERS and result == "WIDE":
            return self.random.choice(["", "", "", type_name])
        return ""

    def lay_out(self, call: Call, x: Operand, order: Sequence[int]) -> None:
        """Most arrays are dense. Some lie inside a halo, skip elements or run backwards."""
        style = self.random.choices(
            ("", "halo", "stepped", "reversed"), (75, 15, 6, 4)
        )[0]
        halo = self.random.randint(1, 2) * (style == "halo")
        x.strides = dense([n + 2 * halo * (n > 16) for n in x.extents], order)
        x.start = self.random.randrange(1, 8) if halo or self.chance(30) else 0
        if style == "stepped":
            step = self.random.randint(2, 3)
            x.strides = [stride * step for stride in x.strides]
        if style == "reversed":
            axis = self.random.choice(order)
            x.start += (x.extents[axis] - 1) * x.strides[axis]
            x.strides = [-s if a == axis else s for a, s in enumerate(x.strides)]
        permuted = "" if order == sorted(order) else "order=" + "".join(map(str, order))
        call.layout = f"{permuted} {style}".strip()

    def companion(self, type_name: str, x: Operand, order: Sequence[int]) -> Operand:
        """A mask or weights. Some are repeated along an axis."""
        stored = list(x.extents)
        if len(stored) > 1 and self.chance(25):
            stored[self.random.choice(order)] = 1
        strides = [s * (n > 1) for s, n in zip(dense(stored, order), stored)]
        return Operand(type_name, element_bytes(type_name), x.extents, strides)

    def add_inputs(self, call: Call, x: Operand, order: Sequence[int]) -> None:
        call.operands["x"] = x
        if ROWS[call.op][INPUTS_COLUMN] == "2" or call.kind == Kind.PASS:
            call.operands["y"] = x
        weighs = call.op.removeprefix("exact_") in ("sum", "dot", "asum", "sumsq")
        weighs |= call.op in MOMENTS and call.kind != Kind.BY_INDEX
        weighs &= x.type not in COMPLEXES or call.op in ("sum", "dot")
        if weighs and call.kind in WEIGHED and self.chance(25):
            call.operands["weights"] = self.companion(x.type, x, order)
        if call.kind == Kind.SELECT or self.chance(12):
            flag = "u8" if self.chance(80) else "i32"
            call.operands["mask"] = self.companion(flag, x, order)
        has_nan = x.type not in INTEGERS and call.kind != Kind.SELECT
        call.skip_nan = has_nan and self.chance(15)
        if call.kind in SEGMENTED:
            call.length = self.log_uniform(1, 1 << 14)
            mark = self.random.choice(["i32", "i64"])
            mark = "u8" if call.kind == Kind.SCAN_BY_HEADS else mark
            marks = Operand(mark, element_bytes(mark), x.extents, [1])
            by_offsets = call.kind in (Kind.SCAN_BY_OFFSETS, Kind.SEGMENTS)
            marks.used = 1 / call.length if by_offsets else 1
            call.operands["marks"] = marks

    def add_outputs(self, call: Call, order: Sequence[int]) -> None:
        """They lie in the order of x."""
        x = call.operands["x"]
        slots = 1
        if call.kind == Kind.TOP_K:
            length = math.prod(x.extents[axis] for axis in call.axes)
            slots = call.k = self.log_uniform(1, min(max(length // 4, 1), 256))
        extents = [
            slots if axis in call.axes and call.kind not in SCANS else extent
            for axis, extent in enumerate(x.extents)
        ]
        if call.kind in (Kind.SEGMENTS, Kind.KEYS, Kind.SELECT):
            extents, order = [math.prod(x.extents)], [0]
        if call.kind == Kind.PASS:
            call.k = self.random.randint(2, 8)
        if call.k and len(call.axes) == len(x.extents):
            extents, order = [call.k], [0]
        out_type = self.output_type(call, x.type)
        size = element_bytes(out_type) if out_type else result_bytes(call.op, x.type)
        out = call.operands["out"] = Operand(
            out_type, size, extents, dense(extents, order)
        )
        if call.kind in (Kind.SEGMENTS, Kind.KEYS, Kind.SELECT):
            out.used = 1 / (call.length or 2)
        if call.kind in (Kind.KEYS, Kind.TOP_K):
            second = call.operands["marks"].type if call.kind == Kind.KEYS else "i64"
            call.operands["second"] = Operand(
                second, element_bytes(second), extents, out.strides, used=out.used
            )

    def bin(self, call: Call, type_name: str, count: int) -> Call:
        """A histogram that sums has weights."""
        is_histogram = call.kind == Kind.HISTOGRAM
        row = (
            [self.random.randint(2, 9)] if self.chance(20) and not is_histogram else []
        )
        extents, order = [max(count // math.prod(row), 2), *row], [0, 1][: 1 + len(row)]
        x = Operand(type_name, element_bytes(type_name), extents, ())
        call.axes = [0]
        self.lay_out(call, x, order)
        self.add_inputs(call, x, order)
        bins = self.log_uniform(1, 1 << (16 if is_histogram else 20))
        mark = "f64" if is_histogram else self.random.choice(["i32", "i64"])
        marks = [bins + 1 if is_histogram else extents[0]]
        call.operands["marks"] = Operand(mark, element_bytes(mark), marks, [1])
        if not is_histogram:
            call.length = self.log_uniform(1, 64) if self.chance(30) else 1
        elif call.op == "sum":
            call.operands["weights"] = self.companion(type_name, x, order)
        out, extents = self.output_type(call, type_name), [bins, *row]
        size = element_bytes(out) if out else result_bytes(call.op, type_name)
        call.operands["out"] = Operand(out, size, extents, dense(extents, order))
        return call

    def call_of(self, count: int) -> Call:
        kind = self.random.choices(list(Kind), KIND_SHARES)[0]
        op, type_name = self.operator(kind)
        call = Call(kind, op, exclusive=kind in SCANS and self.chance(30))
        if kind in BINNED:
            return self.bin(call, type_name, count)
        rank = self.random.choices(range(1, 6), (15, 35, 30, 15, 5))[0]
        order = list(range(1 if kind in SEGMENTED else rank))
        call.axes = order.copy()
        if kind in (Kind.SCAN, Kind.TOP_K):
            call.axes = [self.random.choice(order)]
        elif kind == Kind.REDUCE:
            chosen = self.random.randrange(1, 1 << rank)
            call.axes = [axis for axis in order if chosen >> axis & 1]
        # A selection reads in logical order, so another order would make it a transposition.
        if kind != Kind.SELECT and self.chance(20):
            self.random.shuffle(order)
        x = Operand(
            type_name, element_bytes(type_name), self.extents(len(order), count), ()
        )
        self.lay_out(call, x, order)
        self.add_inputs(call, x, order)
        self.add_outputs(call, order)
        return call


def draw(seed: int, number: int, smallest: int, largest: int) -> Call:
    """The call of this number, which moves about so many bytes."""
    own_seed = seed << 32 | number
    wanted = Drawer(~own_seed << 1).log_uniform(smallest, largest)
    count = wanted // 4
    call = Drawer(own_seed).call_of(count)
    return Drawer(own_seed).call_of(count * wanted // call.bytes_moved)
