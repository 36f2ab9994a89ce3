"""The table of docs/performance.md, from the saved output of the benchmarks."""

import re
from pathlib import Path

from .common import table

PEERS = {"benchmark": "the authors|Gonç|libsodium", "john": "John", "lyra2-v1": "Vertcoin"}


def rows_of(results: Path, folder: str, peers: str) -> list[tuple[str, ...]]:
    """The work, the peer, the ratio and the two figures."""
    row = rf"^\| (.+): × ((?:{peers}).*?) \| ([\d.]+) \|.*\| ([^|(]+?) [(|]"
    return re.findall(row, (results / folder / "targets.md").read_text(), re.M)


def span(rows: list[tuple[str, ...]], work: str) -> str:
    ratios = [float(row[2]) for row in rows if row[0].startswith(work)]
    return " to ".join(dict.fromkeys(f"{end(ratios):.1f}" for end in (min, max)))


def blocks(results: Path) -> dict[str, str]:
    rows = [row for folder, peers in PEERS.items() for row in rows_of(results, folder, peers)]
    authors = rows_of(results, "benchmark", "the authors")
    return {
        "peers": table(["work", "peer", "times as fast", "ours against the peer's"], rows),
        "john-speed": span(rows_of(results, "john", "John"), "attacker"),
        "warm-speed": span(authors, "one warm hash"),
        "cold-speed": span(authors, "one hash with allocation"),
        "argon2-speed": span(rows + rows_of(results, "john", "libsodium"), "Argon2id"),
    }
