"""The attacks of results/tradeoffs, beside the figures that others have published."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from .common import Json, lines_of, number, table

# By graph or scheme, and then by share. Argon2d's are depths, and the others are steps.
PUBLISHED: dict[str, dict[str, float]] = {
    "lyra2-setup": {"515/1024": 1, "9/32": 1.5, "259/1024": 1.5, "131/1024": 3.5},
    "lyra2-idealised": {"9/16": 260},
    "catena-3": {"1/8": 10},
    "catena-2": {"1/6": 2.6},
    "enhanced-catena-3": {"1/8": 89},
    "enhanced-catena-2": {"1/6": 6.5},
    "sliding-reverse": {"1/8": 1176, "1/4": 3.07},
    "distance-cubed-requests": {"1/2": 2, "1/4": 2000},
    "argon2d": {"1/2": 1.5, "1/3": 2.8, "1/4": 5.5, "1/5": 10.3, "1/6": 17},
}


def share_of(record: Json) -> str:
    return str(Fraction(record["keep"]).limit_denominator(4096))


def beside_published(records: list[Json]) -> Iterator[list[str]]:
    found = {(each["graph"] or each["scheme"], share_of(each)): each for each in records}
    for name, figures in PUBLISHED.items():
        of, key = ("depth", "depth") if name == "argon2d" else ("steps", "computation")
        for share, published in figures.items():
            ours = found[name, share][key + "_penalty"]
            yield [f"`{name}`", share, of, f"{published:,g}", number(ours)]


def leak_table(records: list[Json]) -> str:
    rows: dict[str, list[str]] = {}
    for each in records:
        row = rows.setdefault(each["leak"], [f"`{each['leak']}`"])
        row.append(f"{number(100 * each['work_share'])}%")
    return table(["work needed", *dict.fromkeys(each["scheme"] for each in records)], rows.values())


def blocks(results: Path) -> dict[str, str]:
    hashes, graphs = (lines_of(results / f"tradeoffs/{x}.jsonl") for x in ("schemes", "graphs"))
    lyra2 = [each for each in hashes if each["scheme"] == "lyra2" and each["keep"] < 1]
    keys = {"steps": "computation_penalty", "work": "work_penalty", "depth": "depth_penalty"}
    return {
        "leaks": leak_table(lines_of(results / "tradeoffs/tables/leaks.jsonl")),
        "tradeoffs": table(
            ["attack on", "keep", "figure", "published", "ours"], beside_published(hashes + graphs)
        ),
        "tradeoff-lyra2": table(
            ["memory kept", *map(share_of, lyra2)],
            ([name, *(number(each[key]) for each in lyra2)] for name, key in keys.items()),
        ),
    }
