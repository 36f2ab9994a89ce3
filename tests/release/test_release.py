"""What a release offered must go on working, and the files that it wrote must open whole.

Each folder here is a release. `python3 test_release.py FOLDER` fills one from $PROGRAM.
"""

import csv
import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from program import PROGRAM, ProgramTest, execute, program

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/interface.txt"))
COMMANDS = ("devices", "hash", "verify", "run", "report", "tune", "tradeoff", "reproduce")
COMMANDS += ("check", "compare")
RECORDING = (
    "run --memory 1MiB --scheme lyra2,argon2id,argon2i,argon2d,scrypt,tigerphs --max-time 0.1s"
    " --device cpu --device model:h100",
    "run --memory 1TiB --device model:rtx4090",
    "run --preset php,django,debian,lyra2z --max-time 0.1s --device cpu --device model:h100",
    "tune --latency 50ms --memory 1MiB --scheme argon2id --threads 1 --max-time 2s"
    " --policy none --device cpu",
    "tradeoff --scheme scrypt --mcost 64 --keep 1/2 --execute",
    "tradeoff --graph catena-3 --nodes 64 --keep 1/2",
)
LISTING = ("devices", "reproduce", "run --memory 1MiB --device cpu --dry-run", "check --preset php")
EXITING = (
    "--version",
    "run --mcost 2",
    "run --memory 1TiB --device model:h100",
    "run --mcost 8 --device cmd:false",
    "run --preset owasp,rfc9106-first,rfc9106-second --device model:h100",
    "hash --memory 1024TiB --password p --salt s",
    "tune --latency 1us --scheme argon2id --max-time 1s",
    "report missing.jsonl",
    "frobnicate",
)


def fields(value: Any, path: str) -> Iterator[str]:
    """Lists, and the kernels by device, hold what the machine and the run happen to give."""
    yield path
    if isinstance(value, dict) and not path.endswith(".kernels"):
        for key, inner in value.items():
            yield from fields(inner, f"{path}.{key}")


def interface() -> set[str]:
    facts = {f"exit {program(words).status} {words}" for words in EXITING}
    for command in COMMANDS:
        text = program(f"{command} --help").out
        for names in re.findall(r"^  (-[-,\w]+)", text, re.M):
            facts |= {f"flag {command} {name}" for name in names.split(",")}
    for words in (*RECORDING, *LISTING):
        for line in program(f"{words} --json").lines():
            facts |= set(fields(line, f"field {words.split()[0]}"))
            if line.get("type") in ("model", "study"):
                facts.add(f"{line['type']} {line.get('id') or line['study']}")
            for device in {"cpu:portable", "cpu:avx2", "opencl:0"} & set(line.get("kernels", {})):
                for scheme, names in line["kernels"][device].items():
                    facts |= {f"kernel {device} {scheme} {name}" for name in names}
    symbols = execute(["nm", "-D", "--defined-only", os.environ["LIBLYRA2"]]).out
    return facts | {f"symbol {name}" for name in re.findall(r" T (\S+)", symbols)}


def write_csv(release: Path, output: Path) -> int:
    return program("report --gpu-price 2/h -o", output, release / "records.jsonl").status


class Release(ProgramTest):
    def test_every_name_and_exit_code_is_kept(self) -> None:
        today = interface()
        absent = {"cpu:avx2", "opencl:0"} - {fact.split()[1] for fact in today}
        self.assertTrue(RELEASES)
        for release in RELEASES:
            lost = set((release / "interface.txt").read_text().splitlines()) - today
            self.assertEqual({fact for fact in lost if fact.split()[1] not in absent}, set())
        if absent:
            self.skipTest(f"the rest is kept, but this machine has no {absent}")

    def test_its_records_give_the_same_csv(self) -> None:
        for release in RELEASES:
            output = self.folder / "today.csv"
            self.assertEqual(write_csv(release, output), 0)
            then, now = (
                list(csv.reader(path.read_text().splitlines()))
                for path in (release / "report.csv", output)
            )
            self.assertEqual([row[: len(then[0])] for row in now], then)

    def test_its_records_are_read_again_and_added_to(self) -> None:
        for release in RELEASES:
            stored = (release / "records.jsonl").read_text()
            copy = self.folder / "records.jsonl"
            copy.write_text(stored)
            self.assertIn("Argon2id fits", self.exits(0, program("tune --from", copy)).out)
            self.exits(0, program("run --device model:a100 --from", copy, "-o", copy))
            self.assertTrue(copy.read_text().startswith(stored))
            points = {
                (record["device"]["id"] == "model:a100", json.dumps(record["params"]))
                for record in map(json.loads, copy.read_text().splitlines())
                if record["kind"] == "rate"
            }
            self.assertLessEqual({(True, params) for _, params in points}, points)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir()
    (folder / "interface.txt").write_text("".join(f"{fact}\n" for fact in sorted(interface())))
    for words in RECORDING:
        program(words, "-o", folder / "records.jsonl")
    print(f"{PROGRAM} is recorded in {folder}")
    sys.exit(write_csv(folder, folder / "report.csv"))
