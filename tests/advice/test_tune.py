"""`tune` as a user runs it. The budgets are so loose, or so tight, that speed decides nothing."""

import json
import re

from program import PHS_DEVICE, PROGRAM, ProgramTest, execute, program

SMALL = "tune --latency 5s --memory 256KiB --tcost 1 --percentile 50 --against model:h100"
SMALL += " --policy none"


class Tune(ProgramTest):
    def test_the_records_serve_run_and_give_the_text_again(self) -> None:
        file = self.folder / "server.jsonl"
        records = self.exits(0, program(f"{SMALL} --json -o", file)).lines()
        self.assertEqual(records, [json.loads(line) for line in file.read_text().splitlines()])
        chosen = [record for record in records if record.get("recommended")]
        self.assertEqual([record["scheme"] for record in chosen], ["lyra2", "argon2id"])
        for record in chosen:
            self.assertEqual((record["role"], record["status"]), ("defender", "ok"))
            self.assertRegex(record["device"]["id"], "^lib:")
            self.assertRegex(record["checked_against"], "^cpu:")
            self.assertLessEqual(record["memory_bytes"], 256 * 1024)
            self.assertEqual(record["advice"]["budget"]["latency_seconds"], 5)
        attackers = [record for record in records if record["role"] == "attacker"]
        self.assertEqual({record["source"] for record in attackers}, {"modelled"})
        again = self.exits(0, program("run --device model:t4 --json --from", file)).lines()
        self.assertCountEqual([r["params"] for r in again], [r["params"] for r in attackers])

        text = self.exits(
            0, program(f"{SMALL} --scheme lyra2 --rate 50/s --cores 4096 -o", file)
        ).out
        self.assertEqual(self.exits(0, program("tune --from", file)).out, text)
        self.assertRegex(text, r"latency at p50 .* simulated")
        self.assertIn("NOT met", text)
        command = re.findall(r"lyra2-gpubench (hash .*) SALT", text)[0]
        self.assertRegex(self.exits(0, program(command, "00" * 16)).out, r"^[0-9a-f]{64}\n$")

    def test_the_reverse_question_for_every_scheme(self) -> None:
        schemes = ["lyra2", "argon2id", "argon2i", "argon2d", "scrypt", "tigerphs"]
        words = "tune --attacker-below 1000000/s --against model:t4 --max-time 3s --json"
        words += " --policy none --scheme"
        records = self.exits(0, program(words, ",".join(schemes))).lines()
        self.assertEqual([r["scheme"] for r in records if r.get("recommended")], schemes)
        for record in records:
            if record["role"] == "attacker":
                self.assertLess(record["ceiling_hashes_per_second"], 1e6)

    def test_the_search_keeps_to_a_limit_that_another_setting_gives(self) -> None:
        words = "tune --latency 50ms --memory 1MiB --scheme scrypt --max-time 1s --policy none"
        for flags in ("", "--blocks 32"):
            records = self.exits(0, program(f"{words} --json {flags}")).lines()
            self.assertTrue(any(record.get("recommended") for record in records))

    def test_nothing_fits(self) -> None:
        for words, limit in [
            ("--latency 1us --memory 1MiB", "--latency"),
            ("--latency 1s --memory 1KiB", "--memory"),
            ("--latency 1s --total-memory 1KiB", "--total-memory"),
            ("--latency 1s --mcost 64 --tcost 4000000000", "--latency"),
            ("--latency 5s --memory 1MiB --rate 1000000000/s --cores 1", "--cores"),
        ]:
            with self.subTest(words):
                out = self.exits(1, program(f"tune --against model:h100 --policy none {words}")).out
                self.assertRegex(out, rf"binds \w+ {limit}\b")
                self.assertIn("Verdict: nothing", out)

    def test_the_policy_is_a_floor(self) -> None:
        for words, limit in [
            ("--latency 100us --scheme argon2id,bcrypt", "--latency"),
            ("--latency 9s --scheme argon2id --memory 4MiB --device lib:sodium", "--memory"),
            ("--latency 9s --like $2b$04$...", "--policy"),
            ("--latency 9s --like $2b$10$... --policy php", "--policy"),
            ("--latency 9s --scheme lyra2 --mcost 64 --tcost 1", "--policy"),
        ]:
            with self.subTest(words):
                result = self.exits(1, program(f"tune --against model:h100 --json {words}"))
                self.assertRegex(result.err, rf"binds \w+ {limit}\b")
                self.assertFalse(any(record["recommended"] for record in result.lines()))

    def test_todays_setting_is_kept_unless_it_is_flawed(self) -> None:
        words = "tune --latency 9s --policy none --against model:t4 --max-time 1s --scheme bcrypt"
        for current, is_kept in (("$2b$05$...", True), ("$2x$05$...", False)):
            out = self.exits(0, program(words, "--tcost=5", "--current", current)).out
            self.assertEqual("Verdict: keep" in out, is_kept)

    def test_a_record_names_the_code_that_checked_it(self) -> None:
        words = "tune --latency 9s --policy none --against model:t4 --max-time 1s --json --tcost 4"
        for flags in ("--scheme bcrypt", "--scheme bcrypt --device cpu"):
            choice = self.exits(0, program(f"{words} {flags}")).lines()[0]
            self.assertEqual(choice["checked_against"], "cpu:reference")
        choice = self.exits(0, program(f"{words} --scheme lyra2 --mcost 8 --device cpu")).lines()[0]
        self.assertEqual(choice["device"]["id"], "cpu")
        self.assertNotIn(choice["checked_against"], ("cpu", "cpu:" + choice["device"]["driver"]))

    def test_a_full_disk_keeps_the_answer_and_a_part_of_it_fails(self) -> None:
        file = self.folder / "server.jsonl"
        limited = ["bash", "-c", 'trap "" XFSZ; ulimit -f 8; exec "$@"', "-", PROGRAM]
        result = self.exits(1, execute([*limited, *SMALL.split(), "--max-time=1s", "-o", file]))
        self.assertIn("Verdict: ", result.out)
        self.assertEqual(file.read_text(), "")
        unsaved = re.findall(r"^unsaved: (.*\n)", result.err, re.M)
        file.write_text("".join(unsaved))
        self.assertEqual(self.exits(0, program("tune --from", file)).out, result.out)
        file.write_text("".join(unsaved[:2]))
        self.assertIn("only a part", self.exits(1, program("tune --from", file)).out)

    def test_other_code_keeps_what_it_is_not_told_and_is_checked(self) -> None:
        words = f"{SMALL} --max-time 2s --json --device"
        result = self.exits(0, program(words, PHS_DEVICE))
        self.assertRegex(result.err, "not told.* sponge")
        self.assertEqual({r["params"]["threads"] for r in result.lines()}, {1})
        wrong = self.exits(1, program(words, PHS_DEVICE, "--sponge", "blake2b")).lines()
        self.assertEqual([(r["status"], r["recommended"]) for r in wrong], [("mismatch", False)])

    def test_a_share_of_a_core_and_a_least_memory(self) -> None:
        for cores in ("0.5", "500m"):
            words = (
                f"{SMALL} --scheme lyra2 --max-time 1s --min-memory 200KiB --json --cores {cores}"
            )
            records = self.exits(0, program(words)).lines()
            budget = records[0]["advice"]["budget"]
            self.assertEqual((budget["cores"], budget["core_quota"]), (1, 0.5))
            self.assertGreaterEqual(min(r["memory_bytes"] for r in records), 200 * 1024)
        self.assertIn(
            "more than --memory", self.exits(2, program(f"{SMALL} --min-memory 1MiB")).err
        )

    def test_todays_parameters_come_from_a_string_or_a_preset(self) -> None:
        words = f"{SMALL} --scheme lyra2 --max-time 1s --current"
        for current, today in [
            ("$2b$04$...", "bcrypt[^.]* 4"),
            ("owasp", "Argon2id"),
        ]:
            text = " ".join(self.exits(0, program(words, current)).out.split())
            self.assertRegex(text, f"Today[^.]* {today}")
            self.assertRegex(text, r"times (dearer|CHEAPER)[^.]* [\d.]+ times the login")
        other = program(f"{SMALL} --device lib:argon2 --max-time 1s --current $2b$04$...")
        self.assertIn("In libcrypt", " ".join(self.exits(0, other).out.split()))
        for bad in ("hunter2hunter2", "$2b$04$hunter2hunter2"):
            error = self.exits(2, program(words, bad)).err
            self.assertRegex(error, r"\Aerror: --current: ")
            self.assertNotIn("hunter2", error)

    def test_bad_budgets(self) -> None:
        units = {"--latency": "ms", "--memory": "MiB", "--total-memory": "GiB"}
        units |= {"--rate": "/s", "--attacker-below": "/s"}
        cases = [
            (flag, value)
            for flag, unit in units.items()
            for value in ["40", "", *(n + unit for n in ["0", "-1", "nan", "inf", "9" * 30])]
        ]
        cases += [("--percentile", value) for value in ["0", "100", "nan", "0.99"]]
        cases += [("--cores", "0"), ("--cores", "100000"), ("--max-time", "3"), ("--tcost", "1,2")]
        cases += [("--scheme", "md5"), ("--multiplies", "3"), ("--sponge", "keccak")]
        cases += [("--device", "model:h100"), ("--against", "cpu"), ("--against", "gpu")]
        cases += [("--against", "model:none"), ("--min-memory", "40"), ("--cores", "500M")]
        file = self.folder / "never.jsonl"
        for flag, value in cases:
            with self.subTest(flag=flag, value=value):
                given = {"--latency": "100ms", "--against": "model:h100", flag: value}
                words = [f"{key}={text}" for key, text in given.items()]
                result = self.exits(2, program("tune -o", file, *words))
                self.assertRegex(result.err, rf"\Aerror: {flag} [^\n]*\n\Z")
                self.assertEqual(result.out, "")
                self.assertFalse(file.exists())
        self.assertIn("--latency", self.exits(2, program("tune --memory 64MiB")).err)
        self.exits(2, program("tune --latency 1s --from", file))
