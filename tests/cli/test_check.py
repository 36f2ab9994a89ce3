"""`check`, and the stored strings that it and --like read."""

import json
import re

from program import PROGRAM, SOURCE, ProgramTest, execute, program

SAMPLES = SOURCE / "tests/input/samples"
FORMS = [json.loads(line) for line in (SAMPLES / "stored-strings.jsonl").read_text().splitlines()]
BCRYPT = "$2b$12$DekpEK.i3VXgWXgHZleTF.XGal/sEob0X8RPAsndvjEY7Qz4PW8Ne"
SHADOW = f"""root:!:19000:0:99999:7:::
daemon:*:19000:0:99999:7:::
alice:{BCRYPT}:19000:0:99999:7:::
host$:{BCRYPT}:19000::::::
scrypt:{BCRYPT}
bob:!{BCRYPT}:19000:0:99999:7:::
carol:$6$SECRETsalt$SECREThash:19000:0:99999:7:::
dave::19000:0:99999:7:::
erin:pbkdf2:sha256:150000$SECRET$b485880e:19000
"""
LUKS2 = """LUKS header information
Version:       \t2
Label:          \t
Data segments:
  0: crypt
\tcipher: aes-xts-plain64
Keyslots:
  0: luks2
\tKey:        512 bits
\tCipher key: 512 bits
\tPBKDF:      argon2id
\tTime cost:  5
\tMemory:     812345
\tThreads:    4
\tSalt:       01 02 03 04
\t            05 06 07 08
\tAF hash:    sha1
  1: luks2 (unbound)
\tKey:        256 bits
\tPBKDF:      pbkdf2
\tHash:       sha512
\tIterations: 1500000
Tokens:
Digests:
  0: pbkdf2
\tHash:       sha256
\tIterations: 1000
"""
LUKS1 = """LUKS header information for /dev/sda2

Hash spec:     \tsha256
MK bits:       \t256
MK iterations: \t1000

Key Slot 0: ENABLED
\tIterations:         \t2000000
Key Slot 1: DISABLED
"""


def elided(text):
    return re.sub(r"(?<=[$:])[\w./+]{16,}=*", "...", text)


def flags_for(point):
    params = point["params"].items()
    return [f"--scheme={point['scheme']}", *(f"--{k.replace('_', '-')}={v}" for k, v in params)]


def check(text, flags=""):
    return program("check --json " + flags, stdin=text.encode())


class StoredStrings(ProgramTest):
    def is_read_as(self, found, form):
        self.assertEqual(found["scheme"], form["scheme"])
        self.assertEqual({key: found["params"][key] for key in form["params"]}, form["params"])

    def test_every_form_whole_or_with_dots(self):
        for form in FORMS:
            text = form["string"]
            short = text[:12] + "..." if "ASP.NET" in form["writer"] else elided(text)
            if "$7$" in text:
                short = text[:14] + "..."
            for given in (text, short):
                with self.subTest(given):
                    result = self.exits(0, program("run --device model:h100 --json --like", given))
                    self.is_read_as(result.lines()[0], form)
                    for line in (given, f"name:{given}:19000:0::", f'"{given}"\r\n'):
                        self.is_read_as(check(line).lines()[0], form)

    def test_yescrypt_s_longer_numbers_are_those_of_libcrypt(self):
        flags = "--scheme yescrypt --mcost 64 --blocks 70 --threads 2 --tcost 50"
        found = check("$y$j3kJ0.k/$...").lines()[0]
        self.assertEqual(found["params"], program("check --json " + flags).lines()[0]["params"])
        perl = ["perl", "-e", "print crypt('p', '$y$j3kJ0.k/$n34P')"]
        letters = self.exits(0, execute(perl)).out.split("$")[-1]
        alphabet = "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
        number = sum(alphabet.index(letter) << 6 * at for at, letter in enumerate(letters))
        ours = execute([PROGRAM, "hash", *flags.split(), "--password=p", "--salt-hex=73616c"])
        self.assertEqual(ours.out.strip(), number.to_bytes(32, "little").hex())

    def test_a_broken_string_is_refused_with_its_line_and_is_not_repeated(self):
        for text, cause in {
            BCRYPT.replace("$12$", "$03$"): "tcost 03: must be a whole number from 4 to 31",
            BCRYPT[:-2]: "salt of 16 bytes",
            "$2b$SECRET": "cost is missing",
            "pbkdf2_sha256$SECRET$SECRET": "iterations is missing",
            "pbkdf2_sha256$0$SECRET$SECRETAA": "from 1",
            "scrypt$1000$SECRET$8$1$SECRETAA": "power of two",
            "scrypt$1024$SECRET": "r and p",
            "$argon2id$v=19$SECRET$SECRET": "m, t and p",
            "$argon2id$v=19$m=64,t=1,p=1,t=2": "once each",
            "$argon2id$v=19$m=64,t=SECRET,p=1": "its t is missing",
            "$argon2id$v=18$m=64,t=1,p=1$SECRET$SECRET": "16",
            "$argon2id$v=19$m=64,t=1,p=1$SECRET$SECRETabc": "base64",
            "$argon2id$v=19$m=64,t=1,p=1$SECRET$SECRET$SECRET": "too many",
            "$y$j$SECRET$SECRET": "cut short",
            "$unknown$SECRET": "no stored string of a known form",
            "SECRET:x:1000:1000::/home:/bin/sh": "shadow file",
            "SECRET:SECRET": "known form",
        }.items():
            with self.subTest(text):
                result = self.exits(2, check(f"# a comment\n{BCRYPT}\n\n{text}\n"))
                self.assertRegex(result.err, rf"\Aerror: /dev/stdin:4: [^\n]*{cause}[^\n]*\n\Z")
                liked = self.exits(2, program("check --like", text))
                self.assertNotRegex(result.out + result.err + liked.err, "SECRET|DekpEK")

    def test_a_string_in_the_wrong_place_is_not_repeated(self):
        for result in (
            program("check", BCRYPT),
            program("hash", BCRYPT),
            check(f"id,name,scheme\n1,alice,{BCRYPT}\n"),
            check(json.dumps([{"mcost": BCRYPT}])),
        ):
            self.assertNotRegex(self.exits(2, result).err, "DekpEK|alice")

    def test_hash_refuses_a_string_whose_hash_it_would_not_give(self):
        words = "hash --password p --salt saltsaltsaltsalt --like"
        with_data = "$argon2id$v=19$m=64,t=1,p=1,data=YWJj$..."
        self.assertIn("--data-hex", self.exits(2, program(words, with_data)).err)
        self.exits(0, program(words, with_data, "--data-hex", "616263"))
        for like in (
            with_data.replace("data", "keyid"),
            "bcrypt_sha256$$2b$04$...",
            "$wp$2y$04$...",
        ):
            self.assertEqual(self.exits(2, program(words, like)).out, "")

    def test_a_key_slot_costs_an_attacker_every_block_of_its_key(self):
        def rates(bits):
            dump = LUKS1.replace("\t256", f"\t{bits}")
            found = self.exits(0, check(dump, "--against model:rtx4090")).lines()[0]
            return found["published"]["hashes_per_second"], found["ceiling_hashes_per_second"]

        for one_block, two_blocks in zip(rates(256), rates(512), strict=True):
            self.assertAlmostEqual(one_block / two_blocks, 2)

    def test_only_the_key_slots_of_a_luks_dump_count(self):
        def slots(text):
            found = self.exits(
                0, program("run --device model:t4 --json --from /dev/stdin", stdin=text.encode())
            )
            return [(r["scheme"], *r["params"].values()) for r in found.lines()]

        self.assertEqual(
            slots(LUKS2), [("argon2id", 812345, 5, 4, 64), ("pbkdf2-sha512", 1500000, 32)]
        )
        self.assertEqual(slots(LUKS1), [("pbkdf2-sha256", 2000000, 32)])
        self.assertIn("memory", self.exits(2, check(LUKS2.replace("812345", "?"))).err)


class Check(ProgramTest):
    def test_a_shadow_file_is_grouped_and_its_locked_accounts_counted_apart(self):
        *groups, totals = self.exits(1, check(SHADOW)).lines()
        self.assertEqual(
            [(g["scheme"], g["count"], g["rules"][0]["verdict"]) for g in groups],
            [
                ("sha512crypt", 1, "unlisted"),
                ("no password", 1, "not modelled"),
                ("pbkdf2-sha256", 1, "fail"),
                ("bcrypt", 4, "pass"),
            ],
        )
        self.assertEqual([totals[key] for key in ("passed", "failed", "locked")], [4, 3, 2])
        shown = self.exits(1, program("check", stdin=SHADOW.encode()))
        self.assertIn("FAIL: 4 passed, 3 failed; not judged: 2 accounts with no hash.", shown.out)
        self.assertNotRegex(shown.out + shown.err, "SECRET|DekpEK|alice|carol")

    def test_a_hash_that_starts_with_a_star_is_not_a_locked_account(self):
        self.assertIn("mysql41", self.exits(1, check("*" + "A1" * 20)).out)

    def test_all_of_owasp_passes_and_a_step_below_each_fails(self):
        for point in self.exits(0, program("check --json --preset owasp")).lines()[:-1]:
            key = next(iter(point["params"]))
            point["params"][key] //= 2
            self.exits(1, program("check", *flags_for(point)))

    def test_the_cheapest_change_passes_and_one_less_does_not(self):
        rule = "check --json --attacker-below 10000/s --against model:rtx4090"
        for like in (
            "$2b$04$...",
            "pbkdf2_sha256$1000$...",
            "$argon2id$v=19$m=1024,t=1,p=1",
            "$7$86..../....",
            "$y$j75",
        ):
            with self.subTest(like):
                today = self.exits(1, program(rule, "--like", like)).lines()[0]
                change = today["change"]
                after = self.exits(0, program(rule, *flags_for(change))).lines()[0]
                self.assertLess(after["ceiling_hashes_per_second"], 10_000)
                (key,) = [k for k, v in change["params"].items() if v != today["params"][k]]
                is_doubled = key == "mcost" and "scrypt" in change["scheme"]
                step = change["params"][key] // 2 if is_doubled else 4 if key == "mcost" else 1
                change["params"][key] -= step
                self.exits(1, program(rule, *flags_for(change)))

    def test_a_change_for_the_policy(self):
        def change(like):
            found = self.exits(1, program("check --json --like", like)).lines()[0]["change"]
            return (found["scheme"], *found["params"].values())

        self.assertEqual(change("pbkdf2_sha256$260000$..."), ("pbkdf2-sha256", 600_000, 32))
        self.assertEqual(change("$argon2id$v=19$m=1024,t=1,p=1"), ("argon2id", 7168, 5, 1, 32))
        self.assertEqual(change("$argon2id$v=19$m=32768,t=1,p=1"), ("argon2id", 47104, 1, 1, 32))
        for unlisted in ("$y$j9T$...", "$1$..."):
            self.assertEqual(change(unlisted), ("argon2id", 47104, 1, 1, 32))

    def test_both_rules_are_judged_and_a_published_rate_is_credited(self):
        words = "check --json --scheme bcrypt --cost 5 --policy owasp --attacker-below 100000000/s"
        found = self.exits(1, program(words)).lines()[0]
        self.assertEqual([rule["verdict"] for rule in found["rules"]], ["fail", "pass"])
        self.assertEqual(found["published"]["hashes_per_second"], 330_900)
        self.assertIn("hashcat", found["published"]["credit"])

    def test_plans_and_several_files_are_counted_together(self):
        plan, column = self.folder / "plan.csv", self.folder / "column.txt"
        plan.write_text("scheme,cost\nbcrypt,12\n")
        column.write_text(f"password_hash\n{BCRYPT}\n", encoding="utf-16")
        result = self.exits(0, program("check --json", plan, column, "-", stdin=BCRYPT.encode()))
        self.assertEqual([line.get("count") for line in result.lines()], [3, None])

    def test_a_plan_is_not_taken_for_strings(self):
        for title in ("Password hash plan", "Plan:", "*** draft ***"):
            plan = f"{title}\nscheme,memory,notes\nargon2id,46MiB,$2\n"
            self.assertEqual(self.exits(0, check(plan)).lines()[0]["params"]["mcost"], 47104)
        self.assertIn("known form", self.exits(2, check("pbkdf2:sha384:1000$s$ab")).err)

    def test_nothing_to_check_is_no_pass(self):
        for text in ("", "# nothing\n", "password\n", "root:*:1::\nbin:!:1::\n"):
            self.exits(2, check(text))
