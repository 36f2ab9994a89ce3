"""Made-up records, whose round figures let a test work out the right answer by hand."""

import csv
import json
import xml.etree.ElementTree as ElementTree
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from program import Json, ProgramTest, Result, program

MIB = 1 << 20


def record(mib: int, rate: float, scheme: str = "argon2id", tcost: int = 1, **more: Any) -> Json:
    costs = {
        "argon2id": {"mcost": 1024 * mib, "tcost": tcost},
        "scrypt": {"mcost": 1024 * mib},
        "lyra2": {"mcost": 64 * mib, "tcost": tcost, "columns": 256, "blocks": 8},
    }
    return {
        "schema": 1,
        "scheme": scheme,
        "params": costs[scheme],
        "source": "measured",
        "status": "ok",
        "hashes_per_second": rate,
        "version": "0.1.0",
        "commit": "aaaa",
        "date": "2026-01-02T00:00:00Z",
    } | more


def defender(mib: int, rate: float, host: str = "server", cpu: str = "Xeon", **more: Any) -> Json:
    own: Json = {
        "role": "defender",
        "device": {"id": "cpu", "name": cpu, "kind": "cpu", "api": "native"},
        "host": {"name": host, "cpu": cpu, "cores": 4},
        "cores": 4,
        "batch": 4,
        "device_memory_bytes": 4 * mib * MIB,
        "latency_seconds": 4 / rate,
    }
    return record(mib, rate, **(own | more))


def gpu(mib: int, rate: float, host: str = "node", card: str = "Test Card", **more: Any) -> Json:
    own: Json = {
        "role": "attacker",
        "device": {"id": "cuda:0", "name": card, "kind": "gpu", "api": "cuda"},
        "host": {"name": host, "cpu": "Epyc", "cores": 16},
        "ceiling_hashes_per_second": 2 * rate,
        "limited_by": "bandwidth",
        "batch": 64,
        "device_memory_bytes": 64 * mib * MIB,
        "curve": [
            {"batch": n, "device_memory_bytes": n * mib * MIB, "hashes_per_second": rate * part}
            for n, part in ((4, 0.1), (16, 0.4), (32, 0.8), (64, 1))
        ],
    }
    return record(mib, rate, **(own | more))


def model(mib: int, rate: float, **more: Any) -> Json:
    device = {"id": "model:x", "name": "Model X", "kind": "gpu", "api": "model"}
    return record(mib, rate, role="attacker", source="modelled", device=device, **more)


def failed(line: Json, status: str, reason: str, **more: Any) -> Json:
    kept = ("schema", "scheme", "params", "source", "role", "device", "host", "cores", "date")
    return {key: line[key] for key in kept if key in line} | {
        "status": status,
        "reason": reason,
        **more,
    }


def advice(recommended: bool, run: str = "first") -> Json:
    budget = {"latency_seconds": 0.25, "memory_bytes": 256 * MIB}
    return {"recommended": recommended, "advice": {"run": run, "rank": 1, "budget": budget}}


def study(text: str = "") -> list[Json]:
    """Enough for every figure. With Argon2id at T = 1 the advantage is 32 MiB / memory."""
    lines = []
    for scheme, tcost, slowness in (("argon2id", 1, 1), ("argon2id", 2, 2), ("scrypt", 1, 3)):
        for mib in (1, 4, 16, 64, 256):
            same: Json = {"scheme": scheme, "tcost": tcost}
            rate = 4096 / mib / slowness
            attack = gpu(mib, rate * 32 / mib * slowness, "node" + text, "Test Card" + text, **same)
            attack["device"]["id"] += text
            lines += [defender(mib, rate, "server" + text, "Xeon" + text, **same), attack]
    return lines


def words_of(svg: Path) -> str:
    return " ".join(" ".join(ElementTree.parse(svg).getroot().itertext()).split())


class ReportTest(ProgramTest):
    def file(self, lines: Iterable[Json], name: str = "records.jsonl") -> Path:
        path = self.folder / name
        path.write_text("".join(json.dumps(line) + "\n" for line in lines))
        return path

    def report(self, lines: Iterable[Json], *more: str | Path) -> Result:
        return self.exits(0, program("report", self.file(lines), *more))

    def words(self, lines: Iterable[Json], *more: str | Path) -> str:
        """What it prints, with single spaces for line breaks and padding."""
        return " ".join(self.report(lines, *more).out.split())

    def written(self, lines: Iterable[Json], name: str, *more: str | Path) -> str:
        self.report(lines, "-o", self.folder / name, *more)
        return (self.folder / name).read_text()

    def rows(self, lines: Iterable[Json], *more: str | Path) -> list[dict[str, str]]:
        return list(csv.DictReader(self.written(lines, "out.csv", *more).splitlines()))

    def attacks(self, lines: Iterable[Json], *more: str | Path) -> list[dict[str, str]]:
        return [row for row in self.rows(lines, *more) if row["role"] == "attacker"]
