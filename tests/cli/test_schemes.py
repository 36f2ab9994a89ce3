"""Every scheme through the command line, and parameters from presets and stored strings."""

import json

from program import SOURCE, ProgramTest, flags_of, known_answers, program

MODEL = "run --device model:h100 --json "

# RFC 9106, section 5.3.
RFC_9106 = {
    "scheme": "argon2id",
    "mcost": 32,
    "tcost": 3,
    "threads": 4,
    "password_hex": "01" * 32,
    "salt_hex": "02" * 16,
    "secret_hex": "03" * 8,
    "data_hex": "04" * 12,
    "hash_hex": "0d640df58d78766c08c037a34a8b53c9d01ef0452d75b65eb52520e96b01e659",
}


class Hash(ProgramTest):
    def test_known_answers(self) -> None:
        for name in ("argon2", "scrypt", "tigerphs"):
            for answer in known_answers(name)[:24:4]:
                with self.subTest(answer):
                    result = self.exits(0, program("hash", *flags_of(answer)))
                    self.assertEqual(result.out, answer["hash_hex"] + "\n")

    def test_bcrypt_takes_only_a_salt_of_16_bytes(self) -> None:
        for length in (15, 17):
            result = program("hash --scheme bcrypt --password p --salt", "s" * length)
            self.assertIn(f"salt must be 16 bytes, not {length}", self.exits(2, result).err)

    def test_libcrypt_agrees_with_the_reference_at_its_limits(self) -> None:
        salt = "--salt-hex " + "5a" * 16
        for flags in (
            f"bcrypt --cost 4 {salt} --password-hex 610062",
            f"bcrypt --cost 4 {salt} --password {'p' * 512}",
            f"yescrypt --mcost 4 {salt} --password-hex 610062",
            f"yescrypt --mcost 4 {salt} --password {'p' * 511}",
            f"yescrypt --mcost 4 {salt} --password {'p' * 512}",
            f"yescrypt --mcost 4 --salt {'s' * 65} --password p",
            # Its strings spell these numbers with two and three digits.
            f"yescrypt --mcost 4 --blocks 49 --tcost 600 {salt} --password p",
            f"yescrypt --mcost 256 --blocks 1 --threads 60 {salt} --password p",
        ):
            with self.subTest(flags):
                fast, plain = (
                    self.exits(0, program(f"hash --scheme {flags} --device {device}")).out
                    for device in ("cpu", "cpu:reference")
                )
                self.assertEqual(fast, plain)

    def test_secret_and_data(self) -> None:
        self.assertEqual(program("hash", *flags_of(RFC_9106)).out.strip(), RFC_9106["hash_hex"])
        path = self.folder / "answers.jsonl"
        path.write_text(json.dumps(RFC_9106))
        self.exits(0, program("verify --device cpu", path))

    def tiger(self, flags: str) -> str:
        # A part that wrongly read a password would find this one too long.
        result = program("hash --scheme tigerphs --threads 2 " + flags, stdin=bytes(2**20 + 1))
        return self.exits(0, result).out.strip()

    def test_client_then_server_is_the_whole(self) -> None:
        login = "--mcost 8 --password p --salt s"
        client = self.tiger(login + " --part client")
        self.assertNotEqual(client, self.tiger(login))
        server = self.tiger(f"--mcost 8 --part server --from-hex {client}")
        self.assertEqual(server, self.tiger(login))

    def test_an_update_needs_no_password(self) -> None:
        stored = self.tiger("--mcost 7 --password p --salt s")
        raised = self.tiger(f"--part update --from-mcost 7 --mcost 10 --from-hex {stored}")
        self.assertEqual(raised, self.tiger("--start-mcost 7 --mcost 10 --password p --salt s"))

    def test_a_preset_with_a_choice_says_which_it_took(self) -> None:
        result = self.exits(0, program("hash --preset owasp --password p --salt saltsalt"))
        self.assertIn("the first: argon2id mcost=47104 tcost=1 threads=1", result.err)


class Run(ProgramTest):
    def points(self, flags: str) -> list[tuple[object, ...]]:
        records = self.exits(0, program(MODEL + flags)).lines()
        return [(r["scheme"], *r["params"].values()) for r in records]

    def test_schemes_side_by_side(self) -> None:
        flags = "--scheme lyra2,argon2id,scrypt,tigerphs --memory 256KiB --max-time 50ms"
        result = self.exits(0, program(f"run {flags} --device cpu --device model:h100"))
        summary = result.out.split("== Side by side ==")[1]
        for scheme in ("lyra2", "argon2id", "scrypt", "tigerphs"):
            self.assertRegex(summary, rf"\n{scheme} .* ≥ \S+ +≥ \S+× +≤ \S+ +≤ \S+×\n")
        self.assertRegex(summary, r"cpu +cpu +model:h100\n +measured +measured +modelled\n")
        self.assertNotIn("Side by side", program("run --mcost 8 --device model:h100").out)

    def test_a_flag_goes_to_the_schemes_that_have_it(self) -> None:
        self.assertEqual(
            self.points("--scheme argon2d,scrypt --memory 1MiB..2MiB --tcost 1,2"),
            [
                ("argon2d", 1024, 1, 1, 32),
                ("scrypt", 1024, 8, 1, 32),
                ("argon2d", 1024, 2, 1, 32),
                ("argon2d", 2048, 1, 1, 32),
                ("scrypt", 2048, 8, 1, 32),
                ("argon2d", 2048, 2, 1, 32),
            ],
        )

    def test_presets(self) -> None:
        self.assertEqual(
            self.points("--preset rfc9106-first,rfc9106-second"),
            [("argon2id", 2**21, 1, 4, 32), ("argon2id", 2**16, 3, 4, 32)],
        )
        argon2 = [("argon2id", m * 1024, t, 1, 32) for t, m in enumerate((46, 19, 12, 9, 7), 1)]
        scrypt = [("scrypt", 2 ** (17 - n), 8, p, 32) for n, p in enumerate((1, 2, 3, 5, 10))]
        owasp = self.points("--preset owasp")
        self.assertEqual(owasp[:10], argon2 + scrypt)
        self.assertEqual(
            [point[:2] for point in owasp[10:]],
            [
                ("bcrypt", 10),
                ("pbkdf2-sha256", 600_000),
                ("pbkdf2-sha512", 220_000),
                ("pbkdf2-sha1", 1_400_000),
            ],
        )
        self.assertIn(argon2[1], self.points("--preset owasp --tcost 2"))
        self.assertEqual(self.points("--preset owasp --scheme scrypt"), scrypt)
        self.assertEqual(
            self.points("--preset rfc9106-second --memory 1MiB --threads 1"),
            [("argon2id", 1024, 3, 1, 32)],
        )

    def test_like_takes_only_the_parameters(self) -> None:
        tails = {"": 32, "$...": 32, "$c2FsdA": 32, "$c2FsdA$XRze...": 32, "$c2FsdA$XRzeqOMJQag": 8}
        for tail, outlen in tails.items():
            with self.subTest(tail):
                points = self.points("--like $argon2i$v=19$m=65536,p=4,t=3" + tail)
                self.assertEqual(points, [("argon2i", 65536, 3, 4, outlen)])

    def test_a_coins_preset_gives_the_hash_of_vertcoins_code(self) -> None:
        lines = (SOURCE / "tests/vectors/lyra2-v1.jsonl").read_text().splitlines()
        coins = ("lyra2re", "lyra2rev2", "lyra2rev3", "lyra2z", "lyra2h", "lyra2z330")
        for coin, line in (*zip(coins, lines[::2], strict=False), ("allium", lines[1])):
            answer = json.loads(line)
            given = answer["password_hex"]
            result = program(f"hash --preset {coin} --password-hex {given} --salt-hex {given}")
            self.assertEqual(self.exits(0, result).out.strip(), answer["hash_hex"], coin)

    def test_a_miners_rate_is_marked_on_every_card(self) -> None:
        words = "run --preset lyra2rev2 --device model:gtx1080ti --device model:h100"
        text = " ".join(self.exits(0, program(words)).out.split())
        self.assertRegex(text, "78,000,000 .* with Lyra2REv2's other hashes included")

    def test_every_preset_is_valid_and_says_where_it_is_from(self) -> None:
        names = program("run --preset none").err.split("one of ")[1].strip().split(", ")
        result = self.exits(0, program(MODEL + "--preset " + ",".join(names)))
        self.assertEqual(result.err.count("note: the preset "), len(names))
        self.assertIn("the preset django is from Django 5.2.20", result.err)

    def test_other_spellings_of_a_cost(self) -> None:
        for spelt, plain in {
            "--preset php --cost 5": "--scheme bcrypt --tcost 5",
            "--scheme pbkdf2-sha512 --iterations 1024": "--scheme pbkdf2-sha512 --tcost 1024",
            "--scheme scrypt --mcost 2^17": "--scheme scrypt --mcost 131072",
        }.items():
            self.assertEqual(self.points(spelt), self.points(plain))


class Help(ProgramTest):
    def test_each_scheme_has_its_meaning_and_default(self) -> None:
        text = program("hash --help").out
        self.assertIn("argon2id, argon2i, argon2d: passes (default 1)", text)
        self.assertIn("scrypt: r (default 8)", text)
        self.assertIn("--part VALUE", text)
        self.assertNotIn("--part", program("run --help").out)
