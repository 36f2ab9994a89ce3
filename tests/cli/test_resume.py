"""Sweeps that are cut short, shared and sharded. No test here depends on how fast anything is."""

import json
import resource
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from program import PROGRAM, Json, ProgramTest, program

MODELS = "run --mcost 8..13 --device model:h100 -o"
LOGINS = "run --mcost 8..13 --columns 4 --role defender --cores 1 --max-time 20ms "
ROWS = list(range(8, 14))

# Hashes as the program does, but obeys the files `fail` and `hang` when it is given 10 rows.
OBEDIENT = """#!/bin/sh
if [ "$1" = 10 ]; then
  [ -e {folder}/fail ] && exit 3
  [ -e {folder}/hang ] && touch {folder}/hung && exec sleep 600
fi
exec {program} hash --columns 4 --mcost "$1" --password "$2" --salt "$3"
"""


def records_in(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def rows_in(path: Path) -> list[int]:
    return [record["params"]["mcost"] for record in records_in(path)]


def wait_until(condition: Callable[[], bool], what: str) -> None:
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.02)


def obedient_device(folder: Path) -> str:
    script = folder / "obedient"
    script.write_text(OBEDIENT.format(folder=folder, program=PROGRAM))
    script.chmod(0o755)
    return f"--device=cmd:{script} {{mcost}} {{password}} {{salt}}"


class Resume(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.path = self.folder / "records.jsonl"

    def start(self, *more: str) -> subprocess.Popen[bytes]:
        child = subprocess.Popen(
            [PROGRAM, *LOGINS.split(), *more, "-o", self.path],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.enterContext(child)
        self.addCleanup(child.kill)
        return child

    def test_only_what_is_missing_is_measured_wherever_it_stood(self) -> None:
        first = self.exits(0, program(LOGINS + "-o", self.path))
        lines = self.path.read_text().splitlines(keepends=True)
        again = self.exits(0, program(LOGINS + "-o", self.path))
        self.assertEqual(self.path.read_text(), "".join(lines))
        self.assertEqual(again.out, first.out)
        self.assertIn("none of the 6 records is left", again.err)

        self.path.write_text(lines[4] + lines[0] + lines[3])
        result = self.exits(0, program(LOGINS + "--json -o", self.path))
        self.assertEqual(rows_in(self.path), [12, 8, 11, 9, 10, 13])
        self.assertEqual([record["params"]["mcost"] for record in result.lines()], ROWS)

    def test_force_and_other_options_measure_again(self) -> None:
        for count, flag in enumerate(("", "--force", "--seed 2"), start=1):
            self.exits(0, program(f"{LOGINS} {flag} -o", self.path))
            self.assertEqual(rows_in(self.path), ROWS * count)

    def test_an_error_is_retried(self) -> None:
        device = obedient_device(self.folder)
        (self.folder / "fail").touch()
        self.exits(1, program(LOGINS + "-o", self.path, device))
        (self.folder / "fail").unlink()
        self.exits(0, program(LOGINS + "-o", self.path, device))
        self.assertEqual(rows_in(self.path), [*ROWS, 10])
        self.assertEqual(records_in(self.path)[-1]["status"], "ok")

    def test_rebuilt_code_is_measured_again(self) -> None:
        device = obedient_device(self.folder)
        self.exits(0, program(LOGINS + "-o", self.path, device))
        with (self.folder / "obedient").open("a") as script:
            script.write("# changed\n")
        self.exits(0, program(LOGINS + "-o", self.path, device))
        self.assertEqual(rows_in(self.path), ROWS * 2)

    def test_an_infeasible_point_is_recorded_once(self) -> None:
        for _ in range(2):
            self.exits(0, program("run --memory 48TiB --device cpu -o", self.path))
        self.assertEqual([r["status"] for r in records_in(self.path)], ["infeasible"] * 2)

    def test_a_signal_loses_nothing_finished(self) -> None:
        device = obedient_device(self.folder)
        for blow in (signal.SIGINT, signal.SIGKILL):
            with self.subTest(blow):
                self.path.unlink(missing_ok=True)
                (self.folder / "hang").touch()
                child = self.start(device)
                wait_until((self.folder / "hung").exists, "the third point hangs")
                child.send_signal(blow)
                self.assertEqual(child.wait(), -blow)
                self.assertEqual(rows_in(self.path), [8, 9])
                self.assertEqual(b"goes on" in child.communicate()[1], blow == signal.SIGINT)

                (self.folder / "hang").unlink()
                (self.folder / "hung").unlink()
                self.exits(0, program(LOGINS + "-o", self.path, device))
                self.assertEqual(rows_in(self.path), ROWS)

    def test_a_line_torn_anywhere_is_made_again(self) -> None:
        self.exits(0, program(MODELS, self.path))
        whole = self.path.read_bytes()
        start = whole.rindex(b"\n", 0, -1) + 1
        for end in [1, *range(start + 1, len(whole), 97), len(whole) - 2, len(whole) - 1]:
            for zeros in (b"", b"\0" * 9) if end < len(whole) - 1 else (b"",):
                self.path.write_bytes(whole[:end] + zeros)
                self.exits(0, program(MODELS, self.path))
                self.assertEqual(rows_in(self.path), ROWS, end)

    def test_a_file_saved_by_another_program_goes_on_in_its_own_encoding(self) -> None:
        self.exits(0, program(MODELS, self.path))
        start = "\r\n".join(self.path.read_text().splitlines()[:3])
        for encoding in ("utf-8-sig", "utf-16", "utf-16-be"):
            for ending in ("", "\r\n"):
                self.path.write_bytes((start + ending).encode(encoding))
                self.exits(0, program(MODELS, self.path))
                lines = self.path.read_bytes().decode(encoding).splitlines()
                self.assertEqual([json.loads(line)["params"]["mcost"] for line in lines], ROWS)

    def test_a_full_disk_leaves_whole_lines_and_shows_the_one_it_refused(self) -> None:
        self.exits(0, program(MODELS, self.path))
        room = self.path.stat().st_size * 5 // 12
        self.path.unlink()
        full = subprocess.run(
            [PROGRAM, *MODELS.split(), self.path],
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        )
        self.assertEqual((full.returncode, rows_in(self.path)), (1, [8, 9]))
        self.assertRegex(full.stderr, r'unsaved: \{.*"mcost":10.*\}\nerror: cannot write')
        self.exits(0, program(MODELS, self.path))
        self.assertEqual(rows_in(self.path), ROWS)

    def test_runs_that_share_a_file_share_the_work(self) -> None:
        children = [self.start() for _ in range(3)]
        self.assertEqual([child.wait() for child in children], [0] * 3)
        self.assertEqual(sorted(rows_in(self.path)), ROWS)

    def test_a_file_of_something_else_is_left_alone(self) -> None:
        for text in ("scheme,mcost\nlyra2,8", '{"schema":2}\n', "Dear diary"):
            self.path.write_text(text)
            self.assertIn(str(self.path), self.exits(2, program(MODELS, self.path)).err)
            self.assertEqual(self.path.read_text(), text)

    def test_dry_run_writes_nothing_and_knows_what_is_done(self) -> None:
        result = self.exits(0, program("run --memory 24MiB --device cpu --dry-run -o", self.path))
        self.assertRegex(result.out, r"24 MiB +cpu +defender +about \d+ s +lyra2 ")
        self.assertIn("2 of 2 records to measure", result.out)
        self.assertFalse(self.path.exists())

        self.exits(0, program(LOGINS.replace("8..13", "9,10") + "-o", self.path))
        points = self.exits(0, program(LOGINS + "--dry-run --json -o", self.path)).lines()
        self.assertEqual([p["params"]["mcost"] for p in points if p["done"]], [9, 10])
        self.assertEqual(
            [p["expected_seconds"] > 0 for p in points], [not p["done"] for p in points]
        )

    def test_shards_cover_the_sweep_and_are_balanced_by_time(self) -> None:
        sweep = "run --memory 1MiB..1GiB:x2 --tcost 1,8 --max-time 1h --device cpu --dry-run --json"

        def points(*flags: str, **variables: str) -> list[Json]:
            return self.exits(0, program(sweep, *flags, stdin=b"", **variables)).lines()

        shards = [points(f"--shard={number}/2") for number in (1, 2)]
        self.assertCountEqual(shards[0] + shards[1], points())
        first, second = (sum(point["expected_seconds"] for point in shard) for shard in shards)
        self.assertAlmostEqual(first / second, 1, delta=0.05)
        task = {"SLURM_ARRAY_TASK_ID": "1", "SLURM_ARRAY_TASK_COUNT": "2"}
        self.assertEqual(points(**task), shards[0])
        self.assertEqual(points("--shard=2/2", **task), shards[1])

    def test_from_records_and_from_a_plan(self) -> None:
        flags = "run --scheme lyra2,scrypt --memory 1MiB,2MiB --device model:h100 --device model:t4"
        earlier = self.exits(0, program(flags + " --json -o", self.path)).lines()
        again = self.exits(0, program("run --device model:t4 --json --from", self.path)).lines()
        self.assertEqual([r["params"] for r in again], [r["params"] for r in earlier[::2]])

        plan = self.folder / "plan.csv"
        plan.write_text("scheme,memory,tcost\nargon2id,64 MiB,3\nlyra2,24 MiB,2\n")
        words = "run --device model:t4 --json --scheme argon2id --from"
        (record,) = self.exits(0, program(words, plan, "--from", self.path)).lines()
        self.assertEqual((record["memory_bytes"], record["params"]["tcost"]), (64 * 2**20, 3))
        self.assertIn("--tcost", self.exits(2, program("run --tcost 2 --from", plan)).err)

    def test_all_takes_every_device(self) -> None:
        words = "run --mcost 8 --device all --dry-run --json"
        points = self.exits(0, program(words, POCL_DEVICES="pthread pthread")).lines()
        self.assertEqual(
            [point["device"]["id"] for point in points],
            ["cpu", "cpu", "opencl:0", "opencl:1", "model:h100"],
        )
