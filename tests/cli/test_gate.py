"""`check` passes only what it has judged, and offers nothing weaker than what it replaces."""

import json
import random

from program import SOURCE, ProgramTest, program

GATE = SOURCE / "tests/input/samples/gate"
SOUND = "$2b$12$DekpEK.i3VXgWXgHZleTF.XGal/sEob0X8RPAsndvjEY7Qz4PW8Ne"
DATES = ":20000:0:99999:7:::"


def check(text, flags=""):
    return program("check --json " + flags, stdin=text.encode())


class Gate(ProgramTest):
    def test_no_sample_passes_or_is_repeated(self):
        judged = {
            "jenkins.txt": "bcrypt tcost=4",
            "locked-weak.txt": "md5crypt",
            "mysql.tsv": "3 failed",
            "luks-salts-blanked.txt": "tcost=1000 ",
            "short-hash.txt": "a hash of 4 bytes",
            "leak-key.json": "unknown or damaged",
            "no-salt.txt": "no salt",
            "broken-bcrypt.txt": "$2x$",
        }
        paths = sorted(GATE.iterdir())
        self.assertEqual(len(paths), 17)
        for path in paths:
            with self.subTest(path.name):
                result = self.exits(1 if path.name in judged else 2, program("check", path))
                self.assertNotIn("zq", (result.out + result.err).replace(str(path), ""))
                self.assertIn(judged.get(path.name, ""), " ".join(result.out.split()))
                if path.name not in judged:
                    self.assertRegex(result.err, rf"{path.name}:(\d+:| no field) ")

    def test_only_exact_marks_stand_for_no_hash(self):
        marks = ["*", "!", "!*", "!!", "*LK*", "*LOCKED*", "!" + "aZ9x" * 10]
        lines = [f"user{n}:{mark}{DATES}" for n, mark in enumerate([*marks, SOUND, "!" + SOUND])]
        totals = self.exits(0, check("\n".join(["# The accounts: all", *lines]))).lines()[-1]
        self.assertEqual((totals["passed"], totals["locked"]), (2, len(marks)))
        for text in ("*secret", "#secret", "********", "!secret", "mypassword"):
            for line in (text, f"user:{text}{DATES}"):
                self.exits(2, check(f"{line}\n{SOUND}\n"))

    def test_no_form_passes_with_an_empty_salt_or_hash(self):
        digits = "ab12" * 16
        for head in (
            "$argon2id$v=19$m=65536,t=3,p=1",
            "pbkdf2_sha256$600000",
            "pbkdf2:sha256:600000",
            "$pbkdf2-sha512$600000",
            "scrypt:131072:8:1",
            "$scrypt$ln=17,r=8,p=1",
        ):
            self.exits(0, check(f"{head}$saltsalt${digits}"))
            self.assertEqual(
                self.exits(1, check(f"{head}$${digits}")).lines()[0]["flaw"], "no salt"
            )
            self.exits(2, check(f"{head}$saltsalt$"))

    def test_no_cost_is_assumed(self):
        for flags in ("bcrypt", "pbkdf2-sha512", "scrypt --mcost 131072", "yescrypt --mcost 4096"):
            self.assertIn("assumes no cost", self.exits(2, program(f"check --scheme {flags}")).err)
            self.exits(0, program(f"run --device model:t4 --scheme {flags}"))
        self.exits(0, program("check --scheme scrypt --memory 128MiB"))
        self.exits(2, check("scheme,memory,tcost\nargon2id,64MiB,n/a"))
        self.exits(2, check('{"m": 65536, "t": 3}', "--attacker-below 10000/s"))

    def test_no_row_of_a_plan_is_passed_over(self):
        for plan in (
            "scheme,cost\nbcrypt,12\n#bcrypt,4",
            "bcrypt,4\nscheme,cost\nbcrypt,12",
            "scheme,cost,old\nbcrypt,12,\n,,md5",
            '{"scheme": "bcrypt", "cost": 12, "old": {"scheme": "bcrypt", "cost": 4}}',
        ):
            with self.subTest(plan):
                self.exits(2, check(plan))

    def test_no_key_or_value_of_a_plan_is_repeated(self):
        for plan in (
            '{"zq1": "bcrypt", "cost": "zq2"}',
            '{"scheme": "bcrypt", "cost": 12, "zq1": "zq2"}',
            '{"scheme": "zq1"}',
            '{"zq1": 1, "zq1": 2}',
            '{"scheme": "bcrypt", "cost": 12}\nzq1',
            '{"schema": 1, "kind": "zq1"}',
            '{"schema": 1, "status": "zq1", "scheme": "bcrypt", "params": {"tcost": 9, "zq2": 1}}',
            "scheme,cost,zq1\nbcrypt,12,zq2",
            "scheme,cost\nbcrypt,12,zq1",
            "scheme,memory\nargon2id,64 zq1",
            "scheme,parameters\nargon2id,zq1=zq2",
        ):
            result = check(plan)
            self.assertNotIn("zq", result.out + result.err, plan)

    def test_a_preset_that_the_flags_rule_out_fails_with_one_note(self):
        words = "check --preset php,php-argon2 --scheme bcrypt,argon2id --tcost 3"
        err = self.exits(1, program(words, "--memory", "65537KiB,65539KiB")).err
        self.assertRegex(err, r"rounds down[^\n]*and so does 1 other size\n")
        self.assertEqual(err.count("bcrypt is left out"), 1)

    def test_an_error_names_the_flag_and_no_other_scheme(self):
        self.assertIn("--against model:x", self.exits(2, check(SOUND, "--against model:x")).err)
        for result in (program("check --cost 4"), check('{"type": "x"}'), check("$x$y")):
            self.assertNotIn("lyra2", self.exits(2, result).err)

    def test_no_change_is_weaker_than_todays_set(self):
        chance = random.Random(1)
        hard = ["argon2id", "argon2i", "argon2d", "scrypt", "yescrypt", "lyra2", "tigerphs"]

        def any_set():
            scheme = chance.choice([*hard, "bcrypt", "pbkdf2-sha1"])
            if scheme == "bcrypt":
                return {"scheme": scheme, "tcost": chance.randint(4, 16)}
            if scheme == "pbkdf2-sha1":
                return {"scheme": scheme, "tcost": int(10 ** chance.uniform(3, 7))}
            costs = {"memory": f"{int(2 ** chance.uniform(9, 21))} KiB", "threads": 2}
            passes = {} if scheme == "scrypt" else {"tcost": int(2 ** chance.uniform(0, 5))}
            return {"scheme": scheme} | costs | passes

        for rules in (
            "--policy owasp",
            "--policy rfc9106-second --against model:rtx4090",
            "--policy django",
            "--attacker-below 100/s",
            "--policy owasp --attacker-below 1000/s --against model:t4",
        ):
            plan = json.dumps([any_set() for _ in range(60)])
            offers = [
                (today, today[key])
                for today in self.exits(1, check(plan, rules)).lines()[:-1]
                for key in ("change", "as_strong")
                if today[key]
            ]
            self.assertGreater(len(offers), 10)
            offered = [{"scheme": new["scheme"], "params": new["params"]} for _, new in offers]
            judged = check(json.dumps(offered), rules).lines()[:-1]
            for today, new in offers:
                (after,) = [j for j in judged if all(j[k] == new[k] for k in ("scheme", "params"))]
                self.assertGreaterEqual(after["memory_bytes"] or 0, today["memory_bytes"] or 0)
                rate = "ceiling_hashes_per_second"
                self.assertLessEqual(after[rate], today[rate])
                self.assertEqual(after["passed"], new is today["change"])
                if "unlisted" not in json.dumps(today["rules"]):
                    self.assertEqual(new["scheme"], today["scheme"])

    def test_yescrypt_is_told_its_cost_and_an_unknown_cost_nothing(self):
        text = " ".join(self.exits(1, program("check --preset debian")).out.split())
        self.assertRegex(text, r"\(32 MiB\) is as strong.*cost 6")
        self.assertIsNone(self.exits(1, check("$gy$j9T$...")).lines()[0]["change"])

    def test_an_old_scheme_is_offered_nothing_cheaper_to_attack(self):
        today = self.exits(1, check("$6$rounds=5000000$salt$...")).lines()[0]
        new = check(json.dumps({key: today["change"][key] for key in ("scheme", "params")}))
        costs = [one["cost"]["dollars_per_billion_guesses"] for one in (new.lines()[0], today)]
        self.assertGreaterEqual(*costs)
