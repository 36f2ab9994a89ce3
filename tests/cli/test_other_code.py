"""cmd:TEMPLATE and phs:LIBRARY, over stand-ins that get their hashes from the program."""

import contextlib
import os
import select
import subprocess
from collections.abc import Iterator

from program import PHS_DEVICE, PROGRAM, Json, ProgramTest, program

QUICK = "run --mcost 8 --max-time 100ms --json "
HASH = f"'{PROGRAM}' hash --salt={{salt}} --tcost {{tcost}} --mcost {{mcost}} --outlen {{outlen}}"
GIVEN = "hash --mcost 8 --salt s --password"


class SomeoneElsesProgram(ProgramTest):
    def script(self, body: str) -> str:
        """The device for a shell script, whose arguments are a command that prints the hash."""
        path = self.folder / "their program"
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return f'cmd:"{path}" {HASH}'

    def failure(self, device: str, flags: str = "") -> Json:
        result = self.exits(1, program(f"{QUICK} {flags} --device model:t4 --device", device))
        theirs, model = result.lines()
        self.assertEqual(model["status"], "ok")
        self.assertNotIn("hashes_per_second", theirs)
        return theirs

    @contextlib.contextmanager
    def leaves_no_process(self) -> Iterator[tuple[str, int]]:
        """Gives a script that starts a sleeper and hangs. A pipe closes when both have gone."""
        path = self.folder / "pipe"
        os.mkfifo(path)
        reader = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, reader)
        yield self.script(f"exec 9>'{path}'; sleep 600 & echo >&9; wait"), reader
        while select.select([reader], [], [], 60)[0]:
            if not os.read(reader, 99):
                return
        self.fail("a process outlived the program")

    def test_it_defends_with_wall_time_and_peak_memory(self) -> None:
        words = "run --memory 24MiB --max-time 100ms --json --device"
        (record,) = self.exits(0, program(words, f"cmd:{HASH} --password={{password}}")).lines()
        self.assertEqual((record["role"], record["device"]["api"]), ("defender", "cmd"))
        self.assertGreater(record["latency_seconds"], 0)
        self.assertGreater(record["cpu_seconds_per_hash"], 0)
        self.assertGreater(record["verified"], 0)
        self.assertIsNone(record["warm_latency_seconds"])
        peak = record["peak_memory_bytes"] / 2**20
        self.assertGreater(peak, 24)
        self.assertAlmostEqual(peak, self.peak_mib_of_a_hash("24MiB"), delta=8)

    def test_peak_memory_leaves_out_our_own(self) -> None:
        # We hash in 24 MiB to check it, and it only looks its answers up.
        table = self.folder / "answers"
        table.mkdir()
        body = f'file="{table}/$3"; [ -s "$file" ] || "$@" >"$file"; cat "$file"'
        words = "run --memory 24MiB --max-time 1ms --cores 1 --json --device"
        first, second = (program(words, self.script(body)).lines()[0] for _ in range(2))
        self.assertGreater(first["peak_memory_bytes"], 24 * 2**20)
        self.assertLess(second["peak_memory_bytes"], 12 * 2**20)

    def test_a_password_arrives_whole_as_a_word_or_on_standard_input(self) -> None:
        for password in ("a b", "$HOME *", "{salt}", "'\"", ""):
            expected = self.exits(0, program(GIVEN, password)).out
            for device in (f"cmd:{HASH}", f"cmd:{HASH} --password {{password}}"):
                with self.subTest(password=password, device=device):
                    self.assertEqual(program(GIVEN, password, "--device", device).out, expected)

    def test_what_it_cannot_be_told_is_infeasible(self) -> None:
        (record,) = program(QUICK + "--device", "cmd:echo {multiplies}").lines()
        self.assertIn("{multiplies}, which lyra2 lacks", record["reason"])
        result = program("hash --mcost 8 --password p --salt-hex 00 --device", f"cmd:{HASH}")
        self.assertIn("zero byte", self.exits(1, result).err)

    def test_another_hash_is_a_mismatch_with_a_hint(self) -> None:
        record = self.failure(f"cmd:{HASH} --columns 128")
        self.assertEqual(record["status"], "mismatch")
        self.assertIn("compile-time default", record["reason"])

    def test_a_fault_is_that_records_error(self) -> None:
        faults = {
            "kill -SEGV $$": "crashed (Segmentation fault)",
            '"$@"; echo no room >&2; exit 3': 'exited with status 3; it printed "no room"',
            "echo nRows must be more": "no hash in the program's output; it printed \"nRows",
            "exec yes": "printed over 8 MiB",
        }
        for body, reason in faults.items():
            with self.subTest(body):
                record = self.failure(self.script(body))
                self.assertEqual(record["status"], "error")
                self.assertIn(reason, record["reason"])

    def test_a_hang_is_killed_with_all_that_it_started(self) -> None:
        with self.leaves_no_process() as (device, _):
            record = self.failure(device, "--patience 1s")
        self.assertEqual(record["status"], "error")
        self.assertIn("hung", record["reason"])

    def test_it_ends_when_we_are_killed(self) -> None:
        with self.leaves_no_process() as (device, pipe):
            with subprocess.Popen([PROGRAM, *QUICK.split(), "--device", device]) as child:
                started = select.select([pipe], [], [], 60)[0]
                child.kill()
            self.assertTrue(started)

    def test_a_process_left_behind_is_no_hang(self) -> None:
        result = program(GIVEN, "p", "--device", self.script('sleep 600 & "$@"'))
        self.assertEqual(self.exits(0, result).out, program(GIVEN, "p").out)


class SomeoneElsesLibrary(ProgramTest):
    def test_right_hashes_get_a_rate_whatever_it_prints(self) -> None:
        for flags, role in (("", "defender"), ("--role attacker", "attacker")):
            result = program(QUICK + flags + " --tcost 2 --device", PHS_DEVICE, PHS_FAULT="print")
            (record,) = self.exits(0, result).lines()
            self.assertEqual((record["status"], record["role"]), ("ok", role))
            self.assertGreater(record["hashes_per_second"], 0)

    def test_faults_get_no_rate_and_the_sweep_goes_on(self) -> None:
        faults = [
            ("flip", "mismatch", "compile-time default"),
            ("flip-after-first", "mismatch", "instead of"),
            ("write-nothing", "mismatch", "never written"),
            ("refuse", "error", "returned 7"),
            ("crash", "error", "crashed"),
            ("exit", "error", "exited with status 0"),
            ("hang", "error", "hung"),
            ("hang-deaf", "error", "hung"),
        ]
        for fault, status, reason in faults:
            with self.subTest(fault):
                patience = "--patience 100ms" if "hang" in fault else ""
                # A fault ends the record at once; a short limit could end it before a second hash.
                words = f"{QUICK.replace('100ms', '1min')} {patience} --device model:h100 --device"
                result = self.exits(1, program(words, PHS_DEVICE, PHS_FAULT=fault))
                library, model = result.lines()
                self.assertEqual((library["status"], model["status"]), (status, "ok"))
                self.assertIn(reason, library["reason"])
                self.assertIsNone(library.get("hashes_per_second"))
                self.assertIsNone(library.get("latency_seconds"))
                self.assertIn(f"{status}: {PHS_DEVICE[:12]}", result.err)

    def test_other_parameters_than_its_own_are_a_mismatch(self) -> None:
        result = self.exits(1, program(QUICK + "--sponge blake2b --device", PHS_DEVICE))
        self.assertEqual(result.lines()[0]["status"], "mismatch")
