"""What `check` says that a breach would cost, and a house policy."""

from program import ProgramTest, program

SOUND = "$2b$12$DekpEK.i3VXgWXgHZleTF.XGal/sEob0X8RPAsndvjEY7Qz4PW8Ne"
HEX = "5f4dcc3b5aa765d61d8327deb882cf99"
POLICY = """# Ours
least_dollars_per_billion_guesses: 2
allow:
  - scheme: argon2id
    least: {memory: 7MiB, tcost: 2}
    most: {memory: 256MiB, tcost: 10}
  - scheme: bcrypt
    least: {tcost: 12}
    most: {tcost: 14}
"""


def judged(like, *flags):
    return program("check --json --like", like, *flags).lines()[0]


class Costs(ProgramTest):
    def test_old_schemes_get_their_rounds_and_published_rates(self):
        for like, scheme, rounds, rate in (
            (HEX, "md5", None, 61144900000),
            ("{SSHA}...", "sha1", None, 18933000000),
            (HEX * 2, "sha256", None, 8133500000),
            (f"ann:500:{HEX}:{HEX}:::", "ntlm", None, 104800000000),
            ("*" + "A1" * 20, "mysql41", None, 8265800000),
            ("$A$00A$a:b,c...", "mysql-caching-sha2", 10000, 716900 / 2),
            ("$P$B12345678...", "phpass", 8192, 16844500 / 4),
            ("$apr1$salt$...", "md5crypt", None, 22698100),
            ("$5$salt$...", "sha256crypt", 5000, 761700),
            ("$6$rounds=50000$salt$...", "sha512crypt", 50000, 411000 / 10),
        ):
            with self.subTest(like):
                found = judged(like, "--against=model:rtx3080", "--gpu-price=rtx3080=0.036/h")
                self.assertEqual((found["scheme"], found["params"].get("tcost")), (scheme, rounds))
                self.assertAlmostEqual(found["published"]["hashes_per_second"] / rate, 1)
                cost = found["cost"]
                self.assertEqual((cost["card"], cost["source"]), ("rtx3080", "published"))
                self.assertAlmostEqual(cost["dollars_per_billion_guesses"] * rate / 1e4, 1)
                self.assertFalse(found["passed"])

    def test_a_published_rate_passes_no_rule(self):
        self.assertFalse(judged("$6$rounds=99999999$salt$...", "--attacker-below=1000/s")["passed"])

    def test_a_salt_makes_each_account_cost_its_own(self):
        text = f"{SOUND}\n{HEX}\n".encode() * 50 + b"ann:abJnggxhB/yWI\n"
        md5, _, bcrypt, totals = program("check --json", stdin=text).lines()
        each = [one["cost"]["dollars_per_billion_guesses"] / 1000 for one in (md5, bcrypt)]
        self.assertAlmostEqual(
            totals["dollars_for_a_million_guesses_each"], each[0] + 50 * each[1], 12
        )
        self.assertEqual(totals["unpriced"], 1)
        self.assertEqual([one["cost"]["cheap_part"] for one in (md5, bcrypt)], [True, False])
        words = " ".join(program("check", stdin=text).out.split())
        for part in ("one guess tries every account", "cheap part is md5", "rent on 2026-11-01"):
            self.assertIn(part, words)

    def test_a_price_needs_a_known_card(self):
        self.assertIn("rtx4090", self.exits(2, program("check --preset php --gpu-price x=1/h")).err)


class HousePolicy(ProgramTest):
    def policy(self, text=POLICY):
        (self.folder / "house.yaml").write_text(text)
        return f"--policy={self.folder / 'house.yaml'}"

    def test_each_of_its_rules_can_fail_a_set(self):
        for like, verdict in {
            "$argon2id$v=19$m=65536,t=3,p=1": "pass",
            "$argon2id$v=19$m=65536,t=1,p=1": "fail",
            "$argon2id$v=19$m=7168,t=2,p=1": "fail",
            "$argon2id$v=19$m=4194304,t=3,p=1": "too costly",
            "$argon2id$v=19$m=65536,t=11,p=1": "too costly",
            "$2b$14$...": "pass",
            "$2b$15$...": "too costly",
            "pbkdf2_sha256$9000000$...": "unlisted",
            "$6$salt$...": "unlisted",
        }.items():
            with self.subTest(like):
                found = judged(like, self.policy())
                self.assertEqual(
                    (found["rules"][0]["verdict"], found["passed"]), (verdict, verdict == "pass")
                )
                if change := found["change"]:
                    flags = [f"--{key}={value}" for key, value in change["params"].items()]
                    self.exits(
                        0, program("check --scheme", change["scheme"], self.policy(), *flags)
                    )

    def test_it_may_allow_sha512crypt(self):
        policy = self.policy("allow: [{scheme: sha512crypt, least: {tcost: 100000}}]")
        self.assertTrue(judged("$6$rounds=100000$salt$...", policy)["passed"])
        self.assertFalse(judged("$6$rounds=99999$salt$...", policy)["passed"])
        self.assertFalse(judged(SOUND, policy)["passed"])

    def test_no_slip_loosens_it(self):
        for old, new, cause in (
            ("most: {tcost: 14}", "max: {tcost: 14}", '"max"'),
            ("most: {tcost: 14}", "most:", "no value"),
            ("most: {tcost: 14}", "most: {tcost: 11}", "over its most"),
            ("most: {tcost: 14}", "least: {tcost: 4}", "twice"),
            ("least: {tcost: 12}", "least: {memory: 1MiB}", "memory"),
            ("256MiB", "256", "unit"),
            ("guesses: 2", "guesses: 2,50", "commas"),
            ("allow:", "---\nallow:", "second document"),
            ("  - scheme: bcrypt", "- scheme: bcrypt", "YAML"),
            (POLICY, "allow: [{scheme: scrypt, least: {memory: 100MiB}}]", "no such size"),
            (POLICY, "", "allow"),
            (POLICY, "[" * 5000, "YAML"),
        ):
            with self.subTest(new[:40]):
                result = program("check --preset php", self.policy(POLICY.replace(old, new)))
                self.assertIn(cause, self.exits(2, result).err)

    def test_tune_keeps_within_it(self):
        text = "allow: [{scheme: argon2id, least: {memory: 1MiB}, most: {memory: 2MiB, tcost: 3}}]"
        words = "tune --json --latency 5s --max-time 2s --device cpu"
        (choice,) = [
            r
            for r in self.exits(0, program(words, self.policy(text))).lines()
            if r.get("recommended")
        ]
        self.assertEqual((choice["memory_bytes"], choice["params"]["tcost"]), (2 << 20, 3))
        self.assertIn(
            "not allow", self.exits(2, program(words, self.policy(text), "--scheme=lyra2")).err
        )
