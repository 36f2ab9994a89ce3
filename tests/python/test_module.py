"""The Python module, as docs/python.md describes it."""

import inspect
import json
import re
import signal
import subprocess
import sys
import threading
import time
import warnings
from fractions import Fraction

import lyra2_gpubench as bench
from lyra2_gpubench import lyra2
from program import SOURCE, ProgramTest, program

RECORDS = SOURCE / "tests/release/06a2073/records.jsonl"
COMMANDS = re.findall(r"^  ([a-z]+)  +[A-Z]", program("--help").out, re.M)


def flags(keywords):
    for key, value in keywords.items():
        flag = "--" + key.rstrip("_").replace("_", "-")
        if value is True:
            yield flag
        elif key in ("device", "from_"):
            yield from (f"{flag}={item}" for item in value)
        else:
            yield f"{flag}={','.join(map(str, value)) if isinstance(value, list) else value}"


def undated(lines):
    return [{**line, "date": None} for line in lines]


class Module(ProgramTest):
    def setUp(self):
        super().setUp()
        self.enterContext(warnings.catch_warnings(action="ignore"))

    def test_every_command_gives_what_json_gives(self):
        cases = [
            ("devices", [], {}),
            ("hash", [], {"mcost": 8, "password": "pä", "salt": "saltsalt", "encoded": True}),
            ("verify", [], {"device": ["cpu:portable", "lib:argon2"]}),
            ("run", [], {"memory": ["1MiB", "1TiB"], "tcost": [1, 2], "device": ["model:h100"]}),
            ("run", [], {"from_": [RECORDS], "device": ["cpu"], "dry_run": True}),
            ("check", [], {"preset": ["aspnet-old", "django"]}),
            ("check", [RECORDS], {"attacker_below": "10000000/s"}),
            ("report", [RECORDS], {"gpu_price": "2/h"}),
            ("compare", [RECORDS, RECORDS], {"fail_below": 1.5}),
            ("tune", [], {"from_": [RECORDS]}),
            ("tradeoff", [], {"scheme": "scrypt", "mcost": 64, "keep": [Fraction(1, 2), 0.25]}),
            ("reproduce", [], {}),
            ("reproduce", ["parity"], {"quick": True, "dry_run": True}),
        ]
        self.assertEqual({name for name, _, _ in cases}, set(COMMANDS))
        for name, files, keywords in cases:
            with self.subTest(name, **keywords):
                printed = program(f"{name} --json", *files, *flags(keywords))
                result = getattr(bench, name)(*files, **keywords)
                self.assertTrue(result)
                self.assertEqual(undated(result), undated(printed.lines()))
                self.assertEqual(printed.status, 0 if result.passed else 1)

    def test_the_keywords_are_the_flags(self):
        for name in COMMANDS:
            printed = re.findall(r"^  (?:-\w,)?--([-\w]+)", program(f"{name} --help").out, re.M)
            keywords = set(inspect.signature(getattr(bench, name)).parameters)
            self.assertEqual(
                {key.rstrip("_").replace("_", "-") for key in keywords - {"files", "progress"}},
                set(printed) - {"help", "json"},
            )

    def test_a_measurement_is_what_the_file_gets_and_the_program_reads(self):
        steps = []
        path = self.folder / "records.jsonl"
        devices = ["cpu", "lib:argon2", "model:h100"]
        asked = {"scheme": "argon2id", "memory": "1MiB", "device": devices, "max_time": "0.2s"}
        records = bench.run(**asked, output=path, progress=steps.append)
        self.assertEqual(
            {(r["device"]["id"], r["status"]) for r in records}, {(d, "ok") for d in devices}
        )
        self.assertEqual(records, [json.loads(line) for line in path.read_text().splitlines()])
        self.assertEqual(records, program("run --json -o", path, *flags(asked)).lines())
        self.assertEqual(bench.report(records), bench.report(path))
        self.assertTrue([step for step in steps if "lib:argon2" in step])

    def test_the_verdict_of_tune_is_data(self):
        asked = {"scheme": "argon2id", "threads": 1, "policy": "none", "max_time": "2s"}
        records = bench.tune(latency="200ms", memory="1MiB", tcost=1, device="cpu", **asked)
        (choice,) = (record for record in records if record.get("recommended"))
        self.assertEqual(choice["verdict"]["outcome"], "only")
        self.assertEqual(choice["verdict"]["schemes"], ["argon2id"])
        refused = bench.tune(latency="1us", **asked)
        self.assertFalse(refused.passed)
        self.assertEqual(refused[0]["verdict"]["outcome"], "nothing-fits")

    def test_bad_input_names_the_keyword(self):
        for name, keyword, keywords in [
            ("run", "mcost", {"mcost": 2**32 + 64}),
            ("run", "memory", {"memory": 256}),
            ("run", "max_time", {"max_time": "soon"}),
            ("run", "max_time", {"max_time": ["1s", "2s"]}),
            ("run", "device", {"device": []}),
            ("run", "device", {"device": {"cpu": 1}}),
            ("run", "dry_run", {"dry_run": "no"}),
            ("run", "from_", {"from_": RECORDS, "tcost": 2}),
            ("run", "output", {"output": "a\0b"}),
            ("hash", "password", {"mcost": 8, "salt": "s"}),
            ("hash", "password", {"mcost": 8, "salt": "s", "password": True}),
            ("check", "like", {}),
            ("check", "attacker_below", {"preset": "php", "attacker_below": 5}),
            ("tune", "against", {"latency": "1s", "against": "model:none"}),
            ("tradeoff", "keep", {"mcost": 64, "keep": 2}),
            ("tradeoff", "strategy", {"mcost": 64, "strategy": "none"}),
        ]:
            with self.subTest(name, **keywords), self.assertRaises(ValueError) as raised:
                getattr(bench, name)(**keywords)
            self.assertIn(keyword, str(raised.exception))
            self.assertNotIn("--", str(raised.exception))

    def test_bytes_are_hashed_as_they_are(self):
        (result,) = bench.hash(mcost=8, password=b"\0\xff", salt="s")
        printed = program("hash --mcost 8 --password-hex 00ff --salt s").out
        self.assertEqual(result["hash_hex"], printed.strip())

    def test_other_threads_run_during_a_call(self):
        fifo = self.folder / "fifo"
        subprocess.run(["mkfifo", fifo], check=True)
        # The call cannot end until Python has written this.
        threading.Timer(0.2, fifo.write_text, ["pbkdf2_sha256$1000000$...\n"]).start()
        self.assertTrue(bench.check(fifo).passed)

    def test_an_error_in_the_callback_ends_the_command(self):
        def stop(step):
            raise EOFError

        with self.assertRaises(EOFError):
            bench.run(mcost=range(8, 100_000), device="cpu", progress=stop)
        # It would wait for a sweep that went on.
        self.assertTrue(bench.run(mcost=8, device="model:h100").passed)

    def test_ctrl_c_stops_even_one_endless_hash(self):
        script = (
            "import lyra2_gpubench as bench\n"
            "bench.hash(mcost=1024, tcost=10**9, password='p', salt='s', progress=print)"
        )
        with subprocess.Popen(
            [sys.executable, "-uc", script],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as child:
            self.addCleanup(child.kill)
            child.stdout.readline()
            time.sleep(0.1)
            child.send_signal(signal.SIGINT)
            self.assertIn(b"KeyboardInterrupt", child.communicate(timeout=60)[1])
        self.assertEqual(child.returncode, -signal.SIGINT)


class Logins(ProgramTest):
    def test_a_string_is_verified_and_replaced(self):
        old, new = lyra2.Params(mcost=8), lyra2.Params(mcost=16, sponge="blake2b")
        stored = lyra2.hash("pä", old)
        self.assertTrue(lyra2.verify("pä".encode(), stored, new))
        self.assertFalse(lyra2.verify("pa", stored, new))
        self.assertEqual([lyra2.needs_rehash(stored, one) for one in (old, new)], [False, True])
        printed = program("hash --mcost 16 --sponge blake2b --password p --encoded").out.strip()
        self.assertTrue(lyra2.verify("p", printed, new))
        self.assertFalse(lyra2.needs_rehash(printed, new))

    def test_nothing_wraps_or_passes_its_limit(self):
        for name, value in [("mcost", 2**32 + 64), ("tcost", -1), ("tcost", 0), ("sponge", "md5")]:
            with self.assertRaisesRegex(ValueError, name):
                lyra2.hash("p", lyra2.Params(**{"mcost": 8, name: value}))
        stored = lyra2.hash("p", lyra2.Params(mcost=16))
        for text in (stored, stored[:20], stored + "\0"):
            with self.assertRaises(ValueError):
                lyra2.verify("p", text, lyra2.Params(mcost=8))
