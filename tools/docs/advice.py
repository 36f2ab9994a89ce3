"""The worked examples of docs/choosing-parameters.md."""

import re
from pathlib import Path

from .common import code, lines_of, number, program, table


def brief_table(answer: Path) -> str:
    prices = ["--gpu-price", "h100=2.50/h", "--gpu-price", "rtx4090=0.40/h"]
    parts = program("report", answer, "--brief", *prices).split("\n\n")
    return next(part for part in parts if "To try a million" in part)


def repeats_table(folder: Path) -> str:
    rows = []
    for path in sorted(folder.glob("repeat-*.jsonl")):
        records = lines_of(path)
        ceilings = {
            str(r["params"]): r["hashes_per_second"] for r in records if r["role"] == "attacker"
        }
        choices = [
            f"{r['memory_bytes'] / 2**20:.1f} MiB, T = {r['params']['tcost']}: "
            f"≤ {number(ceilings[str(r['params'])])}/s"
            for r in records
            if r.get("recommended")
        ]
        verdict = " ".join(program("tune", "--from", path).split("Verdict: ")[1].split())
        ratio = re.findall(r"is ([\d.]+) times", verdict)
        rows.append([*choices, *ratio, re.split(r" between|\.", verdict)[0]])
    return table(["Lyra2", "Argon2id", "the verdict's ratio", "verdict"], rows)


def blocks(results: Path) -> dict[str, str]:
    folder = results / "tune"
    return {
        "tune-server": code(program("tune", "--from", folder / "server.jsonl")),
        "tune-refusal": code(program("tune", "--from", folder / "refusal.jsonl", status=1)),
        "tune-brief": code(brief_table(folder / "server.jsonl")),
        "tune-repeats": repeats_table(folder),
    }
