"""What the program really writes, against docs/record.schema.json and docs/record.md."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from program import PHS_DEVICE, PROGRAM, SOURCE, Json, ProgramTest, execute, program

SCHEMA = SOURCE / "docs/record.schema.json"
SAMPLES = Path(__file__).with_name("samples")
PRINT_RESULTS = Path(PROGRAM).with_name("print_results")
QUICK = "run --json --mcost 4 --columns 4 --max-time 100ms "
COMMANDS = [
    QUICK + "--device cpu --device model:h100",
    "run --json --scheme argon2id,scrypt,tigerphs --memory 4MiB --device model:t4",
    "run --json --memory 1TiB --device model:t4",
    QUICK + "--device cmd:false",
    QUICK + "--sponge blake2b --device " + PHS_DEVICE,
    "tradeoff --json --mcost 16 --columns 16 --keep 15/16,1/64 --inputs 1 --max-work 100000",
    "tradeoff --json --scheme scrypt --mcost 64 --keep 1/2 --execute",
    "tradeoff --json --graph catena-3 --nodes 64 --keep 1/2",
    "tradeoff --json --leak memory --scheme scrypt --mcost 64",
    QUICK + "--device cpu --role defender --repeat 2",
    "tune --json --scheme lyra2 --latency 5ms --memory 256KiB --max-time 1s --policy none",
]


def python_with_jsonschema() -> str:
    """A Python of the user's own does not see the module that the system's package installs."""
    for python in (sys.executable, "/usr/bin/python3"):
        if execute([python, "-c", "from jsonschema import Draft202012Validator"]).status == 0:
            return python
    raise AssertionError("this test needs the package python3-jsonschema")


def keys_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from keys_in(item)


def leaves_of(value: Any, path: str = "") -> dict[str, Any]:
    if not isinstance(value, dict | list):
        return {} if value is None else {path: value}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {
        at: leaf for key, part in parts for at, leaf in leaves_of(part, f"{path}/{key}").items()
    }


def through_a_data_frame(records: list[Json]) -> list[Json]:
    """Each row gets every column, and one with gaps holds its counts and truths as floats."""
    rows: list[Json] = [{} for _ in records]
    for key in {key for record in records for key in record}:
        column = [record.get(key) for record in records]
        for row, cell in zip(rows, column, strict=True):
            row[key] = float(cell) if None in column and isinstance(cell, int) else cell
    return rows


class Schema(ProgramTest):
    python: str
    records: list[Json]

    @classmethod
    def setUpClass(cls) -> None:
        cls.python = python_with_jsonschema()
        cls.records = [record for command in COMMANDS for record in program(command).lines()]
        # Two rounds would be read back as one record.
        cls.records = [each for each in cls.records if each.get("options", {}).get("round") != 2]
        cls.records += execute([PRINT_RESULTS, SAMPLES / "imports.csv"]).lines()

    def faults(self, records: list[Json]) -> list[list[str]]:
        lines = "\n".join(map(json.dumps, records)).encode()
        command = [self.python, str(Path(__file__).with_name("validate.py")), str(SCHEMA)]
        found = self.exits(0, execute(command, lines)).out.splitlines()
        self.assertEqual(len(found), len(records))
        return [json.loads(line) for line in found]

    def test_real_output_of_every_sort_is_valid(self) -> None:
        for key, values in {
            "kind": {"rate", "tradeoff", "leak"},
            "source": {"measured", "modelled", "imported"},
            "status": {"ok", "infeasible", "error", "mismatch"},
        }.items():
            self.assertEqual({record[key] for record in self.records}, values)
        self.assertTrue(any("advice" in record for record in self.records))
        self.assertEqual([fault for found in self.faults(self.records) for fault in found], [])

    def read_back(self, records: list[Json]) -> list[Json]:
        lines = "\n".join(map(json.dumps, records)).encode()
        return self.exits(0, execute([PRINT_RESULTS, "/dev/stdin"], lines)).lines()

    def without_verdicts(self) -> list[Json]:
        """A verdict follows from the other records, and `tune --from` finds it again."""
        return [{k: v for k, v in record.items() if k != "verdict"} for record in self.records]

    def test_real_output_is_read_back_whole(self) -> None:
        self.assertCountEqual(self.read_back(self.records), self.without_verdicts())

    def test_real_output_is_read_back_whole_from_a_data_frame(self) -> None:
        self.assertCountEqual(
            self.read_back(through_a_data_frame(self.records)), self.without_verdicts()
        )

    def test_no_field_of_the_frozen_sample_is_lost(self) -> None:
        frozen = list(map(json.loads, (SAMPLES / "schema-1.jsonl").read_text().splitlines()))
        frozen.sort(key=lambda record: record["kind"] == "tradeoff")
        for before, after in zip(frozen, self.read_back(frozen), strict=True):
            self.assertEqual(dict(leaves_of(before).items() - leaves_of(after).items()), {})

    def test_records_and_their_report_make_the_same_plan(self) -> None:
        records, table = self.folder / "records.jsonl", self.folder / "report.csv"
        records.write_text("\n".join(map(json.dumps, self.records)))
        self.exits(0, program("report", records, "-o", table))
        wanted = {json.dumps(record["params"]) for record in self.records if "params" in record}
        for plan in (records, table):
            found = self.exits(0, program("run --json --device model:t4 --from", plan)).lines()
            self.assertEqual({json.dumps(record["params"]) for record in found}, wanted)

    def test_the_frozen_sample_is_valid(self) -> None:
        lines = (SAMPLES / "schema-1.jsonl").read_text().splitlines()
        self.assertEqual(self.faults(list(map(json.loads, lines))), [[]] * len(lines))

    def test_every_field_is_declared_and_described(self) -> None:
        written = set(keys_in(self.records))
        self.assertEqual(written - set(keys_in(json.loads(SCHEMA.read_text()))), set())
        rates = [record | {"params": {}} for record in self.records if record["kind"] == "rate"]
        described = re.findall(r"[`.](\w+)(?=`)", (SOURCE / "docs/record.md").read_text())
        self.assertEqual(set(keys_in(rates)) - set(described), set())

    def test_bad_records_are_rejected(self) -> None:
        good = self.records[0]
        changes: list[Json] = [
            {"schema": 2},
            {"status": "fine"},
            {"status": "mismatch"},
            {"source": "imported"},
            {"kind": "tradeoff"},
            {"hashes_per_second": None},
            {"hashes_per_second": 0},
            {"hashes_per_second": "5"},
            {"batch": 1.5},
            {"params": {"tcost": 1}},
            {"device": {"id": "cpu", "kind": "tpu"}},
            {"sampling": {"rate": {"samples": ["1"]}}},
        ]
        bad = [good | change for change in changes]
        for key in ("schema", "scheme", "params", "device", "role", "source", "status"):
            bad.append({name: value for name, value in good.items() if name != key})
        for record, found in zip(bad, self.faults(bad), strict=True):
            self.assertTrue(found, record)
        self.assertEqual(self.faults([good | {"later": 1}]), [[]])
