"""The program's output, as the README and the manual quote it."""

import re
from itertools import groupby
from pathlib import Path

from .common import SOURCE, RebuildError, program


def quoted(text: str, *marks: str) -> str:
    """With marks, only the paragraphs that hold one are kept, and ... stands for the others."""
    if missing := [mark for mark in marks if mark not in text]:
        raise RebuildError(f"the output to be quoted has no {missing[0]!r}")
    parts = text.strip("\n").split("\n\n")
    kept = [part if not marks or any(mark in part for mark in marks) else "..." for part in parts]
    return "```\n" + "\n\n".join(part for part, _ in groupby(kept)) + "\n```"


def blocks(results: Path) -> dict[str, str]:
    advice = program("tune", "--from", results / "tune/server.jsonl")
    checked = program("check", SOURCE / "examples/users.csv", status=1)
    front = " ".join(program("report", results / "front/records.jsonl").split())
    gap = re.search(r"is Lyra2 at every budget; Argon2id leaves (\S+ to \S+) times", front)
    if gap is None:
        raise RebuildError("the front no longer bears out the README's sentence")
    return {
        "front-gap": gap[1],
        "first-run": quoted(
            "== " + (results / "first-run/output.txt").read_text().split("\n== ")[1]
        ),
        "check": quoted(checked, "ceiling/s", "a billion guesses", "cheap part", "FAIL:"),
        "tune": quoted(advice, "timed in ", "class TunedHasher"),
    }
