"""The survey's calls as a user of NumPy or PyTorch would write them, where that is one call."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from survey_calls import Call, Kind, Operand

Work = Callable[[], Any] | None
PREFIXES = {"bf": "bfloat", "f": "float", "i": "int", "u": "uint"}


def dtype_name(type_name: str) -> str:
    if type_name.startswith("c"):
        return f"complex{2 * int(type_name[2:])}"
    kind = type_name.rstrip("0123456789")
    return PREFIXES[kind] + type_name[len(kind) :]


def length_of(operand: Operand) -> int:
    steps = zip(operand.extents, operand.strides)
    return operand.start + 1 + sum((n - 1) * max(s, 0) for n, s in steps)


def is_plain(call: Call) -> bool:
    masked = "mask" in call.operands and call.kind != Kind.SELECT
    return not (masked or call.exclusive or "weights" in call.operands)


def small_numbers(call: Call, role: str) -> tuple[int, int]:
    """Their range. Like Sumac's inputs, they settle no answer early."""
    constant = {"any": 0, "all": 1, "prod": 1}.get(call.op)
    if role == "mask":
        return 0, 2
    return (0, 100) if constant is None else (constant, constant + 1)


@lru_cache(maxsize=8)
def numpy_period(np: Any, low: int, high: int) -> Any:
    return np.random.default_rng(0).integers(low, high, 1000003, "int8")


def numpy_work(np: Any, call: Call) -> Work:
    def array(role: str, dtype: str) -> Any:
        operand = call.operands[role]
        period = numpy_period(np, *small_numbers(call, role)).astype(dtype)
        data = np.resize(period, length_of(operand))[operand.start :]
        strides = [stride * data.itemsize for stride in operand.strides]
        return np.lib.stride_tricks.as_strided(data, operand.extents, strides)

    type_name, out = call.operands["x"].type, call.operands["out"].type
    if not is_plain(call) or type_name == "bf16":
        return None
    dtype = dtype_name(type_name)
    if call.kind == Kind.SELECT:
        return partial(array("x", dtype).__getitem__, array("mask", "bool"))
    ufuncs = {"sum": "add", "prod": "multiply", "min": "minimum", "max": "maximum"}
    ufuncs |= {op: f"bitwise_{op}" for op in ("and", "or", "xor")}
    ufuncs |= {"any": "logical_or", "all": "logical_and"}
    ufuncs |= {"logsumexp": "logaddexp"} if type_name in ("f32", "f64") else {}
    if call.skip_nan:
        ufuncs = {"min": "fmin", "max": "fmax"}
    axis = call.axes[0] if len(call.axes) == 1 else tuple(call.axes)
    if call.op in ufuncs and call.kind in (Kind.REDUCE, Kind.SCAN):
        ufunc = getattr(np, ufuncs[call.op])
        method = ufunc.reduce if call.kind == Kind.REDUCE else ufunc.accumulate
        return partial(
            method, array("x", dtype), axis, dtype=dtype_name(out) if out else None
        )
    names = {"mean": "mean", "variance": "var", "stddev": "std"}
    names |= {op: op for op in ("argmin", "argmax") if len(call.axes) == 1}
    if call.op in names and call.kind == Kind.REDUCE:
        function = getattr(np, "nan" * call.skip_nan + names[call.op])
        return partial(function, array("x", dtype), axis)
    return None


def torch_work(torch: Any, device: str, call: Call) -> Work:
    def array(role: str, dtype: str) -> Any:
        operand = call.operands[role]
        data = torch.randint(
            *small_numbers(call, role),
            (length_of(operand),),
            dtype=torch.int8,
            device=device,
        ).to(getattr(torch, dtype))
        return data.as_strided(operand.extents, operand.strides, operand.start)

    x, out = call.operands["x"], call.operands["out"].type
    if not is_plain(call) or min(x.strides) < 0:
        return None
    dtype, one_axis = dtype_name(x.type), len(call.axes) == 1
    if call.kind == Kind.SELECT:
        return partial(torch.masked_select, array("x", dtype), array("mask", "bool"))
    if call.kind == Kind.TOP_K and not call.skip_nan:
        return partial(torch.topk, array("x", dtype), call.k, call.axes[0])
    scans = {"sum": "cumsum", "prod": "cumprod", "logsumexp": "logcumsumexp"}
    names = scans if call.kind == Kind.SCAN else {}
    if call.kind == Kind.REDUCE:
        names = {op: op for op in ("sum", "mean", "any", "all")}
        names |= {"min": "amin", "max": "amax", "variance": "var"}
        names |= {"count": "count_nonzero", "stddev": "std", "logsumexp": "logsumexp"}
        names |= {op: op for op in ("prod", "argmin", "argmax") if one_axis}
    if call.skip_nan:
        names = {op: f"nan{op}" for op in ("sum", "mean") if names.get(op) == op}
    if call.op not in names:
        return None
    typed = out and call.op in ("sum", "prod", "mean")
    return partial(
        getattr(torch, names[call.op]),
        array("x", dtype),
        dim=call.axes[0] if one_axis else tuple(call.axes),
        **({"dtype": getattr(torch, dtype_name(out))} if typed else {}),
    )
