"""NumPy on the CPU and PyTorch on the GPU, with the command line and output of the C sides."""

import argparse
import importlib
import math
import signal
import sys
import time
from collections.abc import Callable
from functools import lru_cache
from statistics import median
from typing import Any

NO_HARDWARE = 77
DTYPES = {"f32": "float32", "f64": "float64"}

Array = Any
Check = Callable[[Any], float]  # gives an answer's relative error
Work = tuple[
    Callable[[], Any], Check, int
]  # the call, a test of its answer, and its bytes


def number(text: str) -> int:
    return 1 << int(text[2:]) if text.startswith("2^") else int(text)


def error_of(got: Array, want: Array) -> float:
    return float((abs(got - want) / abs(want)).max())


def status_of(error: float) -> str:
    if error <= 2**-17:
        return "ok"
    return "inexact" if error <= 0.25 else "wrong"


@lru_cache(maxsize=3)
def random_array(np: Any, dtype: str, count: int, seed: int) -> Array:
    return np.random.default_rng(seed).random(count, dtype=dtype)


def numpy_selection(np: Any, x: Array, partitions: bool, data: str | None) -> Work:
    """Of the elements above a threshold, as in the C harness."""
    threshold = 0.5
    if data == "ascending":
        x = np.sort(x)
    elif data == "constant":
        x = np.ones_like(x)
    elif data == "two_valued":
        x = x.round()
    elif data:
        raise KeyError(data)

    def select() -> list[Array]:
        mask = x > threshold
        return [x[mask], x[~mask]] if partitions else [x[mask]]

    def check(got: list[Array]) -> float:
        return float(not np.array_equal(got[0], x.compress(x > threshold)))

    written = x.size if partitions else np.count_nonzero(x > threshold)
    return select, check, x.nbytes + written * x.itemsize


def numpy_work(
    np: Any, job: str, dtype: str, extents: list[int], keys: dict[str, str]
) -> Work:
    x = random_array(np, dtype, math.prod(extents), 0).reshape(extents)
    if job in ("select", "partition"):
        return numpy_selection(np, x, job == "partition", keys.get("data"))
    if job == "sum" and "axis" in keys:
        axis = int(keys["axis"])
        out = np.empty(extents[:axis] + extents[axis + 1 :], dtype)
        line = np.moveaxis(x, axis, -1)[(-1,) * out.ndim]
        want = line.sum(dtype="float64")
        return (
            lambda: x.sum(axis, out=out),
            lambda got: error_of(got.flat[-1], want),
            x.nbytes + out.nbytes,
        )
    is_pair = job in ("dot", "covariance") or job.startswith("weighted")
    y = random_array(np, dtype, x.size, 1) if is_pair else x

    def mean_product() -> Any:
        return np.einsum("i,i->", x, y, dtype="float64") / x.size

    works: dict[str, tuple[Callable[[], Any], Check]] = {
        "sum": (x.sum, lambda got: error_of(got, x.sum(dtype="float64"))),
        "max": (x.max, lambda got: float(got != x[x.argmax()])),
        "argmax": (x.argmax, lambda got: float(x[got] != x.max())),
        "dot": (lambda: x.dot(y), lambda got: error_of(got / x.size, mean_product())),
        "nrm2": (
            lambda: np.linalg.norm(x),
            lambda got: error_of(got**2 / x.size, mean_product()),
        ),
        "variance": (x.var, lambda got: error_of(got, mean_product() - x.mean() ** 2)),
    }
    formulas: dict[str, Callable[[Array, Array], Any]] = {
        "weighted_mean": lambda x, w: x.dot(w) / w.sum(),
        "weighted_variance": lambda x, w: (
            ((x - x.dot(w) / w.sum()) ** 2).dot(w) / w.sum()
        ),
        "stddev": lambda x, _: x.std(),
        "covariance": lambda x, y: (x - x.mean()).dot(y - y.mean()) / x.size,
        "logsumexp": lambda x, _: (top := x.max()) + np.log(np.exp(x - top).sum()),
    }
    if formula := formulas.get(job):
        works[job] = (
            lambda: formula(x, y),
            lambda got: error_of(
                got, formula(x.astype("float64"), y.astype("float64"))
            ),
        )
    return (*works[job], x.nbytes * (2 if is_pair else 1))


def torch_work(
    torch: Any, job: str, dtype: str, extents: list[int], keys: dict[str, str]
) -> Work:
    torch.manual_seed(0)
    x = torch.rand(extents, dtype=getattr(torch, dtype), device="cuda")
    if keys.get("data") == "ascending":  # floats in order have their bits in order
        x = torch.arange(2**29, 2**29 + x.numel(), dtype=torch.int32, device="cuda")
        x = x.view(torch.float32)

    def finished(result: Any) -> Any:
        torch.cuda.synchronize()
        return result

    if job == "top":
        k = int(keys["k"])
        top = torch.topk(x, k)

        def top_error(got: Any) -> float:
            values, indices = got
            return float((x[indices] != values).any() or (x > values[-1]).sum() >= k)

        return lambda: finished(torch.topk(x, k, out=tuple(top))), top_error, x.nbytes
    if job == "logsumexp":
        total = torch.logsumexp(x.double(), 0)
        return (
            lambda: torch.logsumexp(x, 0).item(),
            lambda got: error_of(got, total),
            x.nbytes,
        )
    if job != "sum":
        raise KeyError(job)
    axis = int(keys["axis"])
    want = x.sum(axis, dtype=torch.float64)
    out = torch.empty_like(want, dtype=x.dtype)
    return (
        lambda: finished(torch.sum(x, axis, out=out)),
        lambda got: error_of(got, want),
        x.nbytes + out.nbytes,
    )


def median_time(call: Callable[[], Any], budget: float) -> tuple[float, Any]:
    """Also gives the last answer. A slow call is steady, and gets fewer samples."""
    samples: list[float] = []
    while len(samples) < (2 if sum(samples) > 0.5 else 6) or sum(samples[1:]) < budget:
        start = time.perf_counter()
        answer = call()
        samples.append(time.perf_counter() - start)
    return median(samples[1:]), answer


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", choices=("numpy", "torch"))
    parser.add_argument(
        "-s", dest="seconds", type=float, default=0.01, help="for each case"
    )
    parser.add_argument("-t", dest="timeout", type=int, default=0, help="for each case")
    parser.add_argument("cases", nargs="+")
    args = parser.parse_args()
    library = importlib.import_module(args.library)
    if args.library == "torch":
        if not library.cuda.is_available():
            print("torch: no device", file=sys.stderr)
            return NO_HARDWARE
        library.rand(
            1, device="cuda"
        ).sum().item()  # start-up is outside any case's timeout
    make_work = numpy_work if args.library == "numpy" else torch_work
    for case in args.cases:
        signal.alarm(args.timeout)
        try:
            job, type_name, shape, *pairs = case.split("/")
            extents = [number(extent) for extent in shape.split("x")]
            keys = dict(pair.split("=") for pair in pairs)
            call, check, size = make_work(
                library, job, DTYPES[type_name], extents, keys
            )
            seconds, answer = median_time(call, args.seconds)
            print(f"{case},{seconds:.6g},{size},{status_of(check(answer))}", flush=True)
        except (KeyError, ValueError, MemoryError, RuntimeError) as error:
            print(f"{case},0,0,failed: {error!r}", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
