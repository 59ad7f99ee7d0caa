"""Reads and writes measurements, and shows them as a table."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import NamedTuple

from cases import Comparison, Run

CSV_COLUMNS = ("side", "case", "seconds", "bytes", "status")
TABLE_COLUMNS = ("Case", "µs", "GB/s", "Against", "µs", "Ratio", "Target", "Result")


class Measurement(NamedTuple):
    seconds: float
    size: float
    status: str

    @property
    def gigabytes_a_second(self) -> float:
        return self.size / self.seconds / 1e9


Results = Mapping[Run, Measurement]


def save(results: Results, path: Path) -> None:
    with path.open("w", newline="") as file:
        rows = ((*run, m.seconds, int(m.size), m.status) for run, m in results.items())
        csv.writer(file, lineterminator="\n").writerows([CSV_COLUMNS, *rows])


def load(path: Path) -> dict[Run, Measurement]:
    with path.open(newline="") as file:
        return {
            Run(row["side"], row["case"]): Measurement(
                float(row["seconds"]), float(row["bytes"]), row["status"]
            )
            for row in csv.DictReader(file)
        }


def is_sound(run: Run, measurement: Measurement) -> bool:
    """A peer may round worse than Sumac promises to, and its time still counts."""
    is_sumac = run.side in ("gpu", "directive", "cpu")
    return measurement.status == "ok" or (
        measurement.status == "inexact" and not is_sumac
    )


@dataclass(frozen=True)
class Outcome:
    comparison: Comparison
    own: Measurement
    peer: tuple[Run, Measurement] | None

    @property
    def figure(self) -> float | None:
        """What the limit applies to, if all that it needs was measured."""
        if not is_sound(self.comparison.own, self.own):
            return None
        if self.peer is None:
            return None if self.comparison.peers else self.own.seconds
        other = self.peer[1]
        scale = other.size / self.own.size if self.comparison.per_byte else 1
        return self.own.seconds / other.seconds * scale

    @property
    def result(self) -> str:
        if not is_sound(self.comparison.own, self.own):
            return "FAILED"
        if self.comparison.limit is None:
            return ""
        if self.figure is None:
            return "no peer"
        return "met" if self.figure <= self.comparison.limit else "MISSED"


def judge(comparison: Comparison, results: Results) -> Outcome:
    measured = ((run, results[run]) for run in comparison.peers if run in results)
    peers = [peer for peer in measured if is_sound(*peer)]
    fastest = min(peers, key=lambda peer: peer[1].seconds, default=None)
    return Outcome(comparison, results[comparison.own], fastest)


def microseconds(seconds: float) -> str:
    return f"{seconds * 1e6:.0f}" if seconds >= 1e-4 else f"{seconds * 1e6:.3g}"


def cells(outcome: Outcome) -> list[str]:
    comparison, own = outcome.comparison, outcome.own
    row = [comparison.name, "", "", "", "", "", "", outcome.result]
    if own.seconds > 0:
        row[1:3] = microseconds(own.seconds), f"{own.gigabytes_a_second:.0f}"
    if outcome.peer and outcome.figure is not None:
        run, other = outcome.peer
        label = [run.side] * (run.side != comparison.own.side)
        label += [run.case] * (run.case != comparison.own.case)
        label += ["per byte"] * comparison.per_byte + ["(inexact)"] * (
            other.status != "ok"
        )
        row[3:6] = " ".join(label), microseconds(other.seconds), f"{outcome.figure:.2f}"
    if comparison.limit is not None:
        limit = comparison.limit
        row[6] = f"{limit:.2f}" if comparison.peers else f"{microseconds(limit)} µs"
    return row


def layout(rows: Sequence[Sequence[str]], markdown: bool) -> list[str]:
    is_text = [name in ("Case", "Against", "Result") for name in TABLE_COLUMNS]
    if markdown:
        rule = ["---" if text else "--:" for text in is_text]
        body = ([f"`{row[0]}`", *row[1:]] for row in rows)
        return [f"| {' | '.join(row)} |" for row in (TABLE_COLUMNS, rule, *body)]
    rows = [TABLE_COLUMNS, *rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        " ".join(
            cell.ljust(width) if text else cell.rjust(width)
            for cell, width, text in zip(row, widths, is_text, strict=True)
        ).rstrip()
        for row in rows
    ]


def sweep_summary(outcomes: Sequence[Outcome]) -> Iterable[str]:
    for label, targeted in ("with a target", True), ("without one", False):
        shares = [
            (1 / outcome.figure, outcome.comparison.own.case)
            for outcome in outcomes
            if outcome.comparison.group == "gpu/sweep"
            and (outcome.comparison.limit is not None) == targeted
            and outcome.figure
        ]
        if shares:
            least, case = min(shares)
            middle = median(share for share, _ in shares)
            yield (
                f"Sweep, {len(shares)} pairs {label}: median {middle:.0%} of the f32 sum's "
                f"bandwidth, least {least:.0%} ({case})."
            )


def table(
    comparisons: Sequence[Comparison], results: Results, rows: str, markdown: bool
) -> str:
    """`rows` is "all", "misses", or "brief", which shows only the misses of the long groups."""
    outcomes = [judge(each, results) for each in comparisons if each.own in results]
    shown = [
        cells(outcome)
        for outcome in outcomes
        if rows == "all"
        or outcome.result in ("MISSED", "FAILED")
        or (
            rows == "brief"
            and outcome.comparison.group not in ("gpu/sweep", "gpu/chart")
        )
    ]
    verdicts = [outcome.result for outcome in outcomes]
    tally = ", ".join(
        f"{verdicts.count(v)} {v.lower()}" for v in ("met", "MISSED", "no peer")
    )
    runs = {run for each in comparisons for run in (each.own, *each.peers)}
    faults = [
        f"{run.side} {run.case}: {measurement.status}"
        for run, measurement in results.items()
        if run in runs and not is_sound(run, measurement)
    ]
    notes = [*sweep_summary(outcomes), f"Targets: {tally}.", *faults]
    return "\n".join([*layout(shown, markdown), "", *notes])
