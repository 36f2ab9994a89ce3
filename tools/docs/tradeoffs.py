"""The tables of docs/tradeoffs.md, from the records in results/tradeoffs."""

import json
from fractions import Fraction
from pathlib import Path
from typing import Any

Record = dict[str, Any]
LYRA2_SHARES = ("15/16", "7/8", "13/16", "3/4", "23/32", "11/16", "5/8")

# The label, the scheme or graph, its mcost or nodes, the share, and the published penalty.
PUBLISHED: list[tuple[str, str, int, str, float]] = [
    ("scrypt", "scrypt", 16384, "1/2", 1.25),
    ("scrypt", "scrypt", 16384, "1/4", 1.75),
    ("scrypt", "scrypt", 16384, "1/8", 2.75),
    ("Lyra2's setup, 1/2 and 3 rows", "lyra2-setup", 1024, "515/1024", 1),
    ("Lyra2's setup, 1/4 and 32 rows", "lyra2-setup", 1024, "9/32", 1.5),
    ("Lyra2's setup, 1/4 and 3 rows", "lyra2-setup", 1024, "259/1024", 1.5),
    ("Lyra2's setup, 1/8 and 3 rows", "lyra2-setup", 1024, "131/1024", 3.5),
    ("Lyra2 as the thesis idealises it", "lyra2-idealised", 4096, "9/16", 260),
    ("Argon2d, one pass", "argon2d", 16384, "1/2", 1.5),
    ("Argon2d, one pass", "argon2d", 16384, "1/3", 4),
    ("Argon2d, one pass", "argon2d", 16384, "1/4", 20.2),
    ("Argon2d, one pass", "argon2d", 16384, "1/5", 344),
    ("Argon2d, one pass", "argon2d", 16384, "1/6", 4660),
    ("Catena-3", "catena-3", 1024, "1/8", 10),
    ("Catena-2", "catena-2", 768, "1/6", 2.6),
    ("enhanced Catena-3", "enhanced-catena-3", 1024, "1/8", 89),
    ("enhanced Catena-2", "enhanced-catena-2", 768, "1/6", 6.5),
    ("sliding reverse", "sliding-reverse", 1024, "1/8", 1176),
    ("sliding reverse, the paper's claim", "sliding-reverse", 1024, "1/4", 1),
    ("sliding reverse, its program's best", "sliding-reverse", 1024, "1/4", 3.07),
    ("TigerPHS's second loop", "distance-cubed-requests", 2**20, "1/2", 2),
    ("the same, as the paper has it", "distance-cubed-requests", 2**20, "1/4", 2000),
    ("the same, sampled", "distance-cubed-requests", 2**20, "1/4", 2600),
]
ARGON2_DEPTHS = {"1/2": 1.5, "1/3": 2.8, "1/4": 5.5, "1/5": 10.3, "1/6": 17}


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def share_of(record: Record) -> str:
    return str(Fraction(record["keep"]).limit_denominator(4096))


def key_of(record: Record) -> tuple[str, int, str]:
    size = record["params"]["mcost"] if "params" in record else record["nodes"]
    return record["graph"] or record["scheme"], size, share_of(record)


def table(rows: list[list[str]]) -> str:
    rows = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def beside_published(records: list[Record]) -> str:
    one_pass = {
        key_of(each): each for each in records if each.get("params", {}).get("tcost", 1) == 1
    }
    compared = [(*row, "computation_penalty") for row in PUBLISHED]
    for share, depth in ARGON2_DEPTHS.items():
        compared.append(("Argon2d, depth", "argon2d", 16384, share, depth, "depth_penalty"))
    rows = [["attack on", "size", "keep", "published", "ours", "strategy"]]
    for label, name, size, share, published, figure in compared:
        record = one_pass[name, size, share]
        ours = [number(record[figure]), f"`{record['strategy']}`"]
        rows.append([label, f"{size:,}", share, f"{published:,g}", *ours])
    return table(rows)


def cell(record: Record) -> str:
    if record["more_than"]:
        return "none found"
    text = f"{number(record['computation_penalty'])} ({number(record['work_penalty'])})"
    return f"*{text}*" if record["extrapolated_from"] else text


def lyra2_curves(records: list[Record]) -> str:
    curves: dict[tuple[int, int, bool, int], dict[str, str]] = {}
    for record in records:
        params = record["params"]
        key = params["tcost"], params["threads"], params["sponge"] == "blake2b", params["mcost"]
        curves.setdefault(key, {})[share_of(record)] = cell(record)
    rows = [["T", "lanes", "sponge", "R", *LYRA2_SHARES]]
    for (tcost, lanes, is_blake2b, size), cells in sorted(curves.items()):
        hash_ = [str(tcost), str(lanes), "blake2b" if is_blake2b else "blamka", f"{size:,}"]
        rows.append(hash_ + [cells.get(share, "") for share in LYRA2_SHARES])
    return table(rows)


def other_curves(records: list[Record]) -> str:
    curves: dict[tuple[str, int, int], list[str]] = {}
    for record in records:
        key = record["scheme"], record["params"].get("tcost", -1), record["memory_bytes"] >> 20
        figure = number(record["computation_penalty"])
        curves.setdefault(key, []).append(f"{figure} at {share_of(record)}")
    rows = [["scheme", "tcost", "MiB", "steps, at each share kept"]]
    for (scheme, tcost, mib), points in sorted(curves.items()):
        rows.append([scheme, "" if tcost < 0 else str(tcost), str(mib), ", ".join(points)])
    return table(rows)


def blocks(results: Path) -> dict[str, str]:
    """`results` is the folder that holds tradeoffs/."""
    paths = sorted((results / "tradeoffs").rglob("*.jsonl"))
    records = [json.loads(line) for path in paths for line in path.read_text().splitlines()]
    hashes = [each for each in records if not each["graph"] and each["keep"] < 1]
    return {
        "tradeoffs": beside_published(records),
        "tradeoff-lyra2": lyra2_curves([each for each in hashes if each["scheme"] == "lyra2"]),
        "tradeoff-schemes": other_curves([each for each in hashes if each["scheme"] != "lyra2"]),
    }
