"""`run`, from its flags to its records. No test here depends on how fast anything is."""

import json
import os
import pty
import re
import subprocess

from program import PROGRAM, ProgramTest, program

QUICK = "run --mcost 8 --max-time 100ms "


class Run(ProgramTest):
    def test_with_no_gpu_the_job_is_still_done(self) -> None:
        path = self.folder / "records.jsonl"
        result = self.exits(0, program(QUICK + "-o", path))
        records = [json.loads(line) for line in path.read_text().splitlines()]
        self.assertEqual(
            [(r["device"]["id"], r["device"]["kind"], r["role"], r["source"]) for r in records],
            [
                ("cpu", "cpu", "defender", "measured"),
                ("cpu", "cpu", "attacker", "measured"),
                ("opencl:0", "cpu", "attacker", "measured"),
                ("model:h100", "gpu", "attacker", "modelled"),
            ],
        )
        for record in records:
            self.assertEqual(record["status"], "ok")
            self.assertGreater(record["hashes_per_second"], 0)
            self.assertIn(record["device"]["id"], result.out)
        for record in records[:3]:
            self.assertGreater(record["verified"], 0)
        self.assertEqual([r["checked_against"] for r in records[:2]], ["cpu:reference"] * 2)
        self.assertIn("modelled", result.out)
        self.assertIn("cuda is not used", result.err)
        self.assertNotIn("\r", result.err)

    def test_sweep_has_each_point_once_and_only_json(self) -> None:
        flags = "--memory 96KiB,100KiB,192KiB --tcost 1..2 --device model:t4 --json"
        result = self.exits(0, program("run " + flags))
        points = [(r["params"]["mcost"], r["params"]["tcost"]) for r in result.lines()]
        self.assertEqual(points, [(4, 1), (4, 2), (8, 1), (8, 2)])
        self.assertEqual(result.err.count("rounds down"), 1)

    def test_a_sweep_ends_with_one_table_and_a_row_a_point(self) -> None:
        shown = self.exits(0, program("run --mcost 8..31 --device model:h100")).out.splitlines()
        self.assertEqual([int(row.split()[1]) for row in shown[-24:]], [*range(8, 32)])
        self.assertLess(len(shown), 45)

    def test_report_gives_the_advantage_that_run_gave(self) -> None:
        path = self.folder / "records.jsonl"
        devices = "--device cpu:reference --device cpu --device model:h100 -o"
        ran = self.exits(0, program(QUICK + devices, path)).out
        reported = self.exits(0, program("report", path)).out
        (advantage,) = re.findall(r"model:h100 .*(≤ \S+×)", ran)
        self.assertIn(advantage, reported)

    def test_a_warning_is_said_once(self) -> None:
        path = self.folder / "records.jsonl"
        words = "run --mcost 8..11 --device cpu --role defender --max-time 1ms -o"
        self.exits(0, program(words, path))
        warning = {"flags": ["busy-host"], "warnings": ["the host was busy"]}
        lines = [json.loads(line) | warning for line in path.read_text().splitlines()]
        path.write_text("".join(json.dumps(line) + "\n" for line in lines))
        said = self.exits(0, program(words, path)).err
        self.assertEqual(said.count("the host was busy"), 1)
        self.assertIn("3 other records", said)

    def test_a_damaged_pocl_cache_is_an_error_that_names_it(self) -> None:
        def hash_once(status: int) -> str:
            words = "hash --device opencl:0 --mcost 8 --password p --salt s"
            return self.exits(status, program(words, XDG_CACHE_HOME=str(self.folder))).err

        hash_once(0)
        for pattern, length in (("*.so", 0), ("*.so", 3000), ("*.bc", 0), ("*.bc", 3000)):
            whole = {path: path.read_bytes() for path in self.folder.rglob(pattern)}
            for path in whole:
                os.truncate(path, length)
            self.assertIn(f"delete {self.folder}/pocl/kcache and run again", hash_once(1))
            for path, content in whole.items():
                path.write_bytes(content)

    def test_default_sizes(self) -> None:
        records = program("run --device model:h100 --json").lines()
        self.assertEqual([r["memory_bytes"] for r in records], [24 * 2**20, 192 * 2**20])

    def test_a_full_disk_is_a_failure(self) -> None:
        result = self.exits(1, program("run --device model:h100 -o /dev/full"))
        self.assertIn("cannot write to /dev/full", result.err)

    def test_an_infeasible_point_does_not_stop_the_others(self) -> None:
        flags = "--memory 48TiB,96KiB --device cpu --device model:h100 --max-time 100ms --json"
        records = self.exits(0, program("run " + flags)).lines()
        self.assertEqual([r["status"] for r in records], ["infeasible"] * 3 + ["ok"] * 3)
        for record in records[:3]:
            self.assertIsNone(record.get("hashes_per_second"))
            self.assertGreaterEqual(record["bytes_needed"], 48 * 2**40)
            self.assertLess(record["bytes_free"], record["bytes_needed"])

    def test_a_point_that_would_take_hours_needs_max_time_to_say_so(self) -> None:
        result = self.exits(0, program("run --mcost 64 --tcost 4000000000 --device cpu --json"))
        self.assertEqual([r["status"] for r in result.lines()], ["infeasible"] * 2)
        self.assertIn("give --max-time", result.lines()[0]["reason"])

    def test_overrides_reach_the_attacker(self) -> None:
        flags = "--device cpu --role attacker --cores 1 --kernel single --batch 1"
        (record,) = self.exits(0, program(QUICK + flags + " --json")).lines()
        self.assertEqual(record["tuning"]["kernel"], "single")
        self.assertEqual((record["batch"], record["cores"]), (1, 1))

    def test_group_reaches_the_kernel(self) -> None:
        flags = "--device opencl:0 --kernel one-thread --group 8 --json"
        (record,) = self.exits(0, program(QUICK + flags)).lines()
        self.assertEqual((record["options"]["group"], record["tuning"]["group"]), (8, 8))

    def test_device_memory_caps_the_batch(self) -> None:
        attack = QUICK + "--device cpu --role attacker --json --device-memory "
        (capped,) = program(attack + "300KiB").lines()
        (starved,) = program(attack + "100KiB").lines()
        self.assertEqual((capped["batch"], starved["status"]), (1, "infeasible"))

    def test_tuning_is_remembered_until_retuned(self) -> None:
        def source(flags: str) -> str:
            words = "run --mcost 8 --max-time 2s --device cpu --role attacker --json " + flags
            (record,) = program(words, XDG_CACHE_HOME=str(self.folder)).lines()
            return str(record["tuning"]["source"])

        sources = [source(flags) for flags in ("", "", "--retune")]
        self.assertEqual(sources, ["searched", "remembered", "searched"])

    def test_progress_shows_on_a_terminal_and_records_are_written_as_they_come(self) -> None:
        path = self.folder / "records.jsonl"
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        # The second point takes minutes, so the program is still at work when it is stopped.
        flags = "--mcost 64 --tcost 1,100000 --max-time 100ms --device cpu --role defender"
        with subprocess.Popen(
            [PROGRAM, "run", *flags.split(), "-o", path],
            stdout=subprocess.DEVNULL,
            stderr=terminal,
            env=os.environ | {"TERM": "xterm"},
        ) as child:
            os.close(terminal)
            try:
                shown = b""
                while b" left  [2/2] 1.5 MiB, cpu as defender" not in shown:
                    shown += os.read(screen, 4096)
            finally:
                child.kill()
        self.assertEqual(json.loads(path.read_text())["params"]["tcost"], 1)
