"""Reading records, running the program, and writing figures as it does."""

import json
import os
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

Json = dict[str, Any]


class RebuildError(Exception):
    pass


def lines_of(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def finished(
    *words: str | Path, folder: Path | None = None, status: int = 0
) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(
        [os.environ["PROGRAM"], *words], cwd=folder, capture_output=True, text=True
    )
    if done.returncode != status:
        raise RebuildError(f"{' '.join(map(str, words))}: {done.stderr.strip()}")
    return done


def program(*words: str | Path, folder: Path | None = None, status: int = 0) -> str:
    return finished(*words, folder=folder, status=status).stdout


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def code(text: str) -> str:
    return "```\n" + text.strip("\n") + "\n```"


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def seconds(value: float) -> str:
    return f"{number(value)} s" if value >= 1 else f"{number(1000 * value)} ms"


def size(count: int) -> str:
    unit, scale = ("GiB", 2**30) if count >= 2**30 else ("MiB", 2**20)
    return f"{count / scale:g} {unit}"
