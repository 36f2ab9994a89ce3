"""The model's lines as tables, for the terminal and for the docs."""

from collections.abc import Sequence
from typing import Any

Line = dict[str, Any]
Table = tuple[list[str], list[list[str]]]


def loop_cycles(line: Line) -> dict[str, float]:
    """By the loop's name, and "step" for the mean over a hash."""
    suffix = "_cycles"
    return {
        key.removesuffix(suffix): value
        for key, value in line.items()
        if key.endswith(suffix) and not key.startswith("assumed_")
    }


def loops_text(line: Line) -> str:
    return ", ".join(f"{name} {n:,.0f}" for name, n in loop_cycles(line).items() if name != "step")


def scheme_of(line: Line) -> str:
    return f"{line['scheme']} {line.get('sponge', '')}".strip()


def kernels(lines: Sequence[Line]) -> Table:
    return ["scheme", "kernel", "registers", "computed cycles a step", "all told"], [
        [scheme_of(x), x["kernel"], str(x["registers"]), loops_text(x), f"{x['step_cycles']:,.0f}"]
        for x in lines
    ]


def ends(rate: Line) -> tuple[float, float]:
    return rate["least_hashes_per_second"], rate["most_hashes_per_second"]


def span(rate: Line) -> str:
    return " to ".join(dict.fromkeys(f"{n:,.0f}" if n >= 100 else f"{n:.2f}" for n in ends(rate)))


def rates(lines: Sequence[Line]) -> Table:
    found = [(line, rate) for line in lines for rate in line["rates"]]
    found.sort(key=lambda each: (each[0]["scheme"] != "lyra2", each[0]["scheme"], each[1]["mib"]))
    return ["scheme", "MiB", "kernel", "in flight", "computed hashes/s", "held by"], [
        [
            scheme_of(line),
            f"{rate['mib']:,}" if rate["mib"] else "-",
            line["kernel"] + (f", keep {rate['keep']}" if rate["keep"] else ""),
            f"{rate['batch']:,}",
            span(rate),
            rate["held_by"],
        ]
        for line, rate in found
    ]


def aligned(table: Table) -> str:
    rows = [table[0], *table[1]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
