"""The ceilings that the manual works out, and those of the published rates."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path

from .common import SOURCE, Json, RebuildError, lines_of, number, program, table

BOUNDS = ("compute", "bandwidth", "capacity")


def modelled(scheme: str, params: Json, devices: list[str]) -> list[Json]:
    flags = [f"--{key.replace('_', '-')}={value}" for key, value in params.items()]
    flags += [f"--device={device}" for device in devices]
    lines = program("run", "--scheme", scheme, *flags, "--json").splitlines()
    return [json.loads(line) for line in lines]


def bounds_row(record: Json) -> list[str]:
    ceiling, least = record["ceiling"], record["limited_by"]
    bounds = [("**{}**" if x == least else "{}").format(number(ceiling[x])) for x in BOUNDS]
    gain = ceiling["with_host_memory"] / record["hashes_per_second"] - 1
    return [
        f"{record['memory_bytes'] / 2**20:,g}",
        *bounds,
        str(ceiling["in_flight"]),
        f"{gain:.1%}",
    ]


def published_rows() -> Iterator[list[str]]:
    listed = {
        card["id"] for card in json.loads((SOURCE / "measure/ceiling/cards.json").read_text())
    }
    cards_of: dict[tuple[str, tuple[tuple[str, str], ...]], set[str]] = {}
    rates = (SOURCE / "measure/ceiling/published_rates.csv").read_text()
    for rate in csv.DictReader(rates.splitlines()):
        if rate["card"] in listed:
            keys = ("variant", "mcost", "tcost", "blocks", "columns", "threads")
            given = tuple((key, rate[key]) for key in keys if rate[key])
            cards_of.setdefault((rate["scheme"], given), set()).add("model:" + rate["card"])
    for (scheme, given), cards in cards_of.items():
        for record in modelled(scheme, dict(given), sorted(cards)):
            best, ceiling = record["published"]["hashes_per_second"], record["hashes_per_second"]
            figures = [number(best), number(ceiling), number(100 * best / ceiling) + "%"]
            yield [scheme, " ".join(map("=".join, given)), record["device"]["id"][6:], *figures]


def blocks(results: Path) -> dict[str, str]:
    records = lines_of(results / "ceilings/records.jsonl")
    for record in records:
        [now] = modelled(record["scheme"], record["params"], [record["device"]["id"]])
        if abs(now["hashes_per_second"] / record["hashes_per_second"] - 1) > 1e-9:
            raise RebuildError("the model has changed; run results/ceilings/command.sh")
    last = {record["scheme"]: record for record in records}
    figures = ["published, imported", "ceiling, modelled", "published ÷ ceiling"]
    return {
        "published-rates": table(["scheme", "parameters", "card", *figures], published_rows()),
        "lyra2-ceilings": table(
            ["MiB", *BOUNDS, "hashes in flight", "host memory could add"],
            [bounds_row(record) for record in records if record["scheme"] == "lyra2"],
        ),
        "argon2-ceiling": number(last["argon2id"]["hashes_per_second"]),
        "scrypt-ceiling": number(last["scrypt"]["hashes_per_second"]),
        "scrypt-keep": str(last["scrypt"]["ceiling"]["keep"]),
    }
