"""The worked examples and the tables of docs/ceilings.md."""

import csv
import json
import re
import statistics
from pathlib import Path

from .common import Json, RebuildError, lines_of, number, program, seconds, size, table

BOUNDS = ("compute", "bandwidth", "capacity")
DATA = Path(__file__).resolve().parents[2] / "measure/ceiling"
CARD_COLUMNS = {
    "memory_gib": "GiB",
    "bandwidth_gb_per_second": "GB/s",
    "compute_units": "units",
    "clock_mhz": "MHz",
    "cache_mib": "cache MiB",
    "shared_kib": "shared KiB",
    "link_gb_per_second": "link GB/s",
}


def check_against_the_model(path: Path) -> None:
    """A modelled figure can drift from the code as well as from the docs."""
    for record in lines_of(path):
        flags = [f"--{key.replace('_', '-')}={value}" for key, value in record["params"].items()]
        device = record["device"]["id"]
        now = json.loads(
            program("run", "--scheme", record["scheme"], *flags, "--device", device, "--json")
        )
        if abs(now["hashes_per_second"] / record["hashes_per_second"] - 1) > 1e-9:
            raise RebuildError(
                f"the model has changed since {path} was made; run the command.sh beside it"
            )


def row(record: Json) -> list[str]:
    ceiling = record["ceiling"]
    bounds = [
        ("**{}**" if bound == record["limited_by"] else "{}").format(number(ceiling[bound]))
        for bound in BOUNDS
    ]
    return [
        size(record["memory_bytes"]),
        seconds(ceiling["chain_seconds"]),
        *bounds,
        str(ceiling["in_flight"]),
        f"+{ceiling['with_host_memory'] / record['hashes_per_second'] - 1:.1%}",
    ]


def published_table(cards: list[Json]) -> str:
    """The program says which schemes it models, and which rate is the best."""
    schemes = re.findall(
        r"[\w-]+", program("run", "--help").split("--scheme NAME")[1].split("(")[0]
    )
    listed = {card["id"] for card in cards}
    cards_of: dict[tuple[str, str], set[str]] = {}
    for rate in csv.DictReader((DATA / "published_rates.csv").read_text().splitlines()):
        if rate["scheme"] in schemes and rate["card"] in listed:
            keys = ("variant", "mcost", "tcost", "blocks", "columns", "threads")
            given = " ".join(f"{key}={rate[key]}" for key in keys if rate[key])
            cards_of.setdefault((rate["scheme"], given), set()).add(rate["card"])

    rows = []
    for (scheme, given), ids in cards_of.items():
        flags = [f"--{setting}" for setting in given.split()]
        flags += [f"--device=model:{card}" for card in sorted(ids)]
        for line in program("run", "--scheme", scheme, *flags, "--json").splitlines():
            record = json.loads(line)
            best, ceiling = record["published"]["hashes_per_second"], record["hashes_per_second"]
            card = record["device"]["id"].removeprefix("model:")
            ratio = number(100 * best / ceiling) + "%"
            rows.append([scheme, given, f"`{card}`", number(best), number(ceiling), ratio])
    figures = ["published, imported", "ceiling, modelled", "published ÷ ceiling"]
    return table(["scheme", "parameters", "card", *figures], rows)


def ceiling_of(card: str, scheme: str, *flags: str) -> float:
    line = program("run", "--scheme", scheme, *flags, "--device", f"model:{card}", "--json")
    return float(json.loads(line)["hashes_per_second"])


def since_turing(cards: list[Json]) -> set[str]:
    return {
        card["id"] for card in cards if re.match("NVIDIA(?!.*(V100|TITAN V|GTX 10))", card["name"])
    }


def bcrypt_median(cards: list[Json]) -> str:
    """Of every published rate ÷ its ceiling, on NVIDIA's cards since Turing."""
    recent = since_turing(cards)
    shares = [
        float(rate["hashes_per_second"])
        / ceiling_of(rate["card"], "bcrypt", "--tcost", rate["tcost"])
        for rate in csv.DictReader((DATA / "published_rates.csv").read_text().splitlines())
        if rate["scheme"] == "bcrypt" and rate["card"] in recent
    ]
    return f"{statistics.median(shares):.0%}"


def cards_table(cards: list[Json]) -> str:
    return table(
        ["id", "name", *CARD_COLUMNS.values()],
        [
            [f"`{card['id']}`", card["name"], *(str(card[key]) for key in CARD_COLUMNS)]
            for card in cards
        ],
    )


def blocks(results: Path) -> dict[str, str]:
    path = results / "ceilings/records.jsonl"
    check_against_the_model(path)
    records = lines_of(path)
    last = {record["scheme"]: record for record in records}
    scrypt = last["scrypt"]
    cards = json.loads((DATA / "cards.json").read_text())
    return {
        "published-rates": published_table(cards),
        "cards": cards_table(cards),
        "bcrypt-median": bcrypt_median(cards),
        "yescrypt-ceiling": number(ceiling_of("h100", "yescrypt", "--memory", "16MiB")),
        "lyra2-ceilings": table(
            ["M", "chain time", *BOUNDS, "hashes in flight", "host memory could add"],
            [row(record) for record in records if record["scheme"] == "lyra2"],
        ),
        "argon2-ceiling": number(last["argon2id"]["hashes_per_second"]),
        "scrypt-ceiling": number(scrypt["hashes_per_second"]),
        "scrypt-keep": str(scrypt["ceiling"]["keep"]),
    }
