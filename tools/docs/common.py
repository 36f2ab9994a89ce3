"""Reading records, running the program, and writing Markdown."""

import json
import os
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

Json = dict[str, Any]
SOURCE = Path(__file__).resolve().parents[2]


class RebuildError(Exception):
    pass


def lines_of(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def program(*words: str | Path, folder: Path | None = None, status: int = 0) -> str:
    command = [os.environ["PROGRAM"], *words]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode != status:
        raise RebuildError(f"{' '.join(map(str, words))}: {done.stderr.strip()}")
    return done.stdout


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
