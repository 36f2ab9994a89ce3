"""lib:NAME and worker:COMMAND, and what `tune` prints for a library."""

import re
import sys

from program import PROGRAM, ProgramTest, execute, program

QUICK = "run --max-time 100ms --json"
ARGON2 = "--scheme argon2id --mcost 64"
USES = {
    "lyra2": (
        "--mcost 8 --tcost 2 --sponge blake2b --threads 2 --columns 16 --outlen 20",
        ["lyra2"],
    ),
    "argon2id": ("--mcost 64 --tcost 2", ["argon2", "sodium"]),
    "argon2i": ("--mcost 64 --tcost 3", ["argon2", "sodium"]),
    "argon2d": ("--mcost 64 --tcost 1 --threads 2 --argon2-version 16", ["argon2"]),
    "scrypt": ("--mcost 32768 --threads 1", ["sodium", "openssl"]),
    "bcrypt": ("--tcost 4", ["crypt"]),
    "yescrypt": ("--mcost 64 --tcost 1", ["crypt"]),
    "pbkdf2-sha1": ("--tcost 1000", ["openssl"]),
    "pbkdf2-sha256": ("--tcost 1000 --outlen 40", ["openssl"]),
    "pbkdf2-sha512": ("--tcost 1000", ["openssl"]),
}


class Failing(ProgramTest):
    def failure(self, device, flags=ARGON2, status=1):
        """The record has no rate, and the next device still has one."""
        result = program(f"{QUICK} {flags} --device model:t4 --device", device)
        theirs, model = self.exits(status, result).lines()
        self.assertEqual(model["status"], "ok")
        self.assertNotIn("hashes_per_second", theirs)
        return theirs["status"], theirs["reason"]


class Libraries(Failing):
    def test_none_is_checked_against_itself(self):
        for scheme, name in (
            ("bcrypt", "crypt"),
            ("yescrypt", "crypt"),
            ("pbkdf2-sha1", "openssl"),
        ):
            words = f"{QUICK} --scheme {scheme} {USES[scheme][0]} --device lib:{name}"
            (record,) = self.exits(0, program(words)).lines()
            self.assertEqual(record["checked_against"], "cpu:reference")

    def test_each_gives_the_reference_hash_and_a_rate(self):
        for scheme, (flags, names) in USES.items():
            words = f"--scheme {scheme} {flags}"
            given = f"hash {words} --password p --salt saltsaltsaltsalt --device"
            expected = self.exits(0, program(given, "cpu:reference")).out
            for name in names:
                with self.subTest(scheme=scheme, library=name):
                    self.assertEqual(self.exits(0, program(given, f"lib:{name}")).out, expected)
        (record,) = self.exits(0, program(f"{QUICK} {ARGON2} --device lib:sodium")).lines()
        self.assertEqual((record["role"], record["device"]["api"]), ("defender", "lib"))
        self.assertRegex(record["device"]["driver"], r"^libsodium\.so\S+ blake2b:")
        self.assertGreater(record["verified"], 0)

    def test_verify_leaves_out_what_a_library_lacks(self):
        out = self.exits(0, program("verify --device lib:crypt")).out
        self.assertRegex(out, r"ok; right: lib \d+; not for this code, so left out: \d+")

    def test_a_missing_or_wrong_file_is_that_records_error(self):
        status, reason = self.failure("lib:argon2:/no/such/libargon2.so")
        self.assertEqual(status, "error")
        self.assertRegex(reason, "libargon2 could not be loaded .*/no/such.*libargon2-1")
        status, reason = self.failure("lib:argon2:libm.so.6")
        self.assertEqual(status, "error")
        self.assertIn("libm.so.6 has no function argon2_hash", reason)

    def test_a_path_chooses_the_file(self):
        source = self.folder / "wrong.c"
        source.write_text("int argon2_hash(void) { return RESULT; }")
        for result, expected in [(0, "never written"), (-22, "argon2_hash() returned -22")]:
            file = self.folder / f"{result}.so"
            self.exits(0, execute(["cc", "-shared", f"-DRESULT={result}", source, "-o", file]))
            self.assertIn(expected, self.failure(f"lib:argon2:{file}")[1])

    def test_what_it_does_not_take_is_infeasible(self):
        status, reason = self.failure("lib:sodium", f"{ARGON2} --threads 2", status=0)
        self.assertEqual(status, "infeasible")
        self.assertIn("libsodium takes only one lane", reason)
        self.assertEqual(self.failure("lib:crypt", status=0)[0], "infeasible")

    def test_an_unknown_name_lists_the_known(self):
        self.assertIn(
            "lib:sodium", self.exits(2, program(f"{QUICK} {ARGON2} --device lib:nacl")).err
        )


WORKER = f"""
import os, subprocess, sys, time
with open(sys.argv[1], "a") as starts:
    starts.write("x")
FIRST
print("ready", flush=True)
for number, line in enumerate(sys.stdin):
    scheme, *pairs = line.split()
    given = dict(pair.split("=") for pair in pairs)
    given |= {{"password_hex": given.pop("password"), "salt_hex": given.pop("salt")}}
    flags = ["--" + key.replace("_", "-") + "=" + value for key, value in given.items()]
    command = [{PROGRAM!r}, "hash", "--scheme", scheme, *flags]
    answer = subprocess.check_output(command, text=True).strip()
    LATER
    print(answer, flush=True)
"""


class Workers(Failing):
    def worker(self, first="", later=""):
        script = self.folder / "their worker.py"
        script.write_text(WORKER.replace("FIRST", first).replace("LATER", later))
        return f"worker:{sys.executable} '{script}' '{self.folder}/starts'"

    def test_one_process_serves_a_whole_sweep(self):
        words = f"{QUICK} --cores 1 --scheme lyra2,argon2id --mcost 32,64 --device"
        records = self.exits(0, program(words, self.worker())).lines()
        self.assertEqual([record["status"] for record in records], ["ok"] * 4)
        self.assertEqual((self.folder / "starts").read_text(), "x")

    def test_each_fault_is_that_records_error(self):
        for first, later, status, cause in [
            ("import no_such_module", "", "error", "No module named 'no_such_module'"),
            ("print('hello', flush=True); time.sleep(60)", "", "error", 'must be "ready"'),
            ("", "sys.exit(3)", "error", "the worker exited with status 3"),
            ("", "os.abort()", "error", "the worker crashed"),
            ("", "answer = 'error out of memory'", "error", "out of memory"),
            ("", "answer = 'done!'", "error", "done!"),
            ("", "answer += chr(10) + answer", "error", "must answer with one line"),
            ("", "answer = answer[:32]", "mismatch", "16"),
            ("", "answer = answer[::-1]", "mismatch", "instead of"),
        ]:
            with self.subTest(first + later):
                found, reason = self.failure(self.worker(first, later), f"{ARGON2} --cores 1")
                self.assertEqual(found, status)
                self.assertIn(cause, reason)

    def test_a_hang_is_an_error_before_or_after_ready(self):
        for device in ("worker:sleep 600", "worker:sh -c 'echo ready; sleep 600'"):
            status, reason = self.failure(device, f"{ARGON2} --patience 300ms")
            self.assertEqual(status, "error")
            self.assertIn("hung", reason)

    def test_tune_passes_over_what_a_worker_does_not_take(self):
        device = self.worker(
            later="if scheme == 'lyra2' or 'threads=2' in pairs: answer = 'unsupported no'"
        )
        words = "tune --latency 5s --mcost 64 --tcost 1 --rate 0.01/s --cores 2 --against model:t4"
        records = self.exits(
            0, program(f"{words} --policy none --max-time 2s --json --device", device)
        ).lines()
        found = [
            (r["scheme"], r["status"], r["params"]["threads"]) for r in records if "advice" in r
        ]
        self.assertEqual([found[0][:2], found[1]], [("lyra2", "infeasible"), ("argon2id", "ok", 1)])


class StartUp(ProgramTest):
    DEVICE = (
        f"cmd:sh -c 'sleep 0.2; exec \"$@\"' - '{PROGRAM}' hash --scheme argon2id "
        "--salt={salt} --mcost {mcost} --tcost {tcost}"
    )

    def test_a_record_and_a_refusal_give_it(self):
        (record,) = self.exits(0, program(f"{QUICK} {ARGON2} --device", self.DEVICE)).lines()
        self.assertTrue(0.2 <= record["startup_seconds"] <= record["latency_seconds"])
        words = "tune --latency 10ms --scheme argon2id --max-time 1s --against model:t4 --device"
        text = " ".join(self.exits(1, program(words, self.DEVICE)).out.split())
        self.assertRegex(text, r"does not fit.* The program's start-up is [\d.]+ m?s of each hash")


class PrintedCalls(ProgramTest):
    def test_each_was_timed_in_its_own_library(self):
        for scheme, (flags, names) in USES.items():
            with self.subTest(scheme):
                file = self.folder / f"{scheme}.jsonl"
                words = "tune --latency 30s --percentile 50 --against model:t4 --max-time 100ms"
                words += " --policy none"
                text = self.exits(0, program(f"{words} --scheme {scheme} {flags} -o", file)).out
                timed = re.findall(r'"id":"lib:(\w+)"', file.read_text())
                self.assertCountEqual(timed, names)
                self.assertEqual(len(re.findall(r"^  (lib\w+|OpenSSL) ", text, re.M)), len(names))

                lines = [line for line in file.read_text().splitlines() if '"lib:' not in line]
                file.write_text("\n".join(lines))
                self.assertNotIn("password_len", program("tune --from", file).out)
