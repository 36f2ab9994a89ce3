"""The tables of docs/pbkdf2.md."""

import csv
import json
import statistics
from pathlib import Path

from timing import text
from timing.others import PBKDF2

from .ceilings import DATA, since_turing
from .common import Json, lines_of, number, program, table


def modelled(scheme: str, tcost: object, card: str) -> Json:
    words = f"run --scheme {scheme} --tcost {tcost} --device model:{card} --json"
    return dict(json.loads(program(*words.split())))


def rate_row(scheme: str, lines: list[Json]) -> list[str]:
    own = {line["kernel"]: line for line in lines if line["scheme"] == scheme}
    tcost = own["both-pipes"]["parameters"]["tcost"]
    record = modelled(scheme, tcost, "h100")
    published = record.get("published")
    return [
        f"`{scheme}`",
        number(tcost),
        *(text.span(own[kernel]["rates"][0]) for kernel in ("both-pipes", "plain-sums")),
        number(published["hashes_per_second"]) if published else "-",
        number(record["hashes_per_second"]),
    ]


def share_row(scheme: str) -> list[str]:
    cards = json.loads((DATA / "cards.json").read_text())
    recent = since_turing(cards)
    shares = [
        float(rate["hashes_per_second"])
        / modelled(scheme, rate["tcost"], rate["card"])["hashes_per_second"]
        for rate in csv.DictReader((DATA / "published_rates.csv").read_text().splitlines())
        if rate["scheme"] == scheme and rate["card"] in recent
    ]
    return [
        f"`{scheme}`",
        str(len(shares)),
        f"{statistics.median(shares):.0%}",
        f"{max(shares):.0%}",
    ]


def blocks(results: Path) -> dict[str, str]:
    lines = lines_of(results / "timing-model/cycles.jsonl")
    computed = ["`both-pipes`, computed", "`plain-sums`, computed"]
    return {
        "pbkdf2-rates": table(
            ["scheme", "iterations", *computed, "hashcat, imported", "ceiling, modelled"],
            (rate_row(scheme, lines) for scheme in PBKDF2),
        ),
        "pbkdf2-shares": table(
            ["scheme", "published rates", "median ÷ ceiling", "highest"], map(share_row, PBKDF2)
        ),
    }
