"""Timing the program, and the table of verdicts, for the benchmarks of whole commands."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

TURNS = 3


@dataclass
class Usage:
    seconds: float
    cpu_seconds: float
    megabytes: float


def usage_of(command: list[str]) -> Usage:
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, resources = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        sys.exit(f"{' '.join(command)} exited with {child.returncode}")
    cpu_seconds = resources.ru_utime + resources.ru_stime
    return Usage(time.perf_counter() - start, cpu_seconds, resources.ru_maxrss * 1024 / 1e6)


def median_of(turn: Callable[[], Usage]) -> Usage:
    return sorted((turn() for _ in range(TURNS)), key=lambda usage: usage.seconds)[TURNS // 2]


def judge(what: str, figure: float, target: float, detail: str) -> bool:
    verdict = "met" if figure <= target else "**missed**"
    print(f"| {what} | {figure:.2f} | ≤ {target:g} | {verdict} | {detail} |", flush=True)
    return figure <= target


def program_to_time(manual: str) -> str:
    """Reads the command line, and begins the table."""
    if len(sys.argv) > 2 or any(word.startswith("-") for word in sys.argv[1:]):
        print(manual, file=sys.stderr)
        sys.exit(2)
    print("| what | measured | target | verdict | from |\n| --- | --- | --- | --- | --- |")
    built = Path(__file__).resolve().parents[1] / "build/lyra2-gpubench"
    return sys.argv[1] if len(sys.argv) > 1 else str(built)
