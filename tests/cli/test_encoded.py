"""`hash --encoded`, and the commands that read Lyra2's stored string."""

import base64

from program import ProgramTest, program

SALT = "--salt saltsaltsaltsalt --password p"


def b64(data):
    return base64.b64encode(data).decode().rstrip("=")


class Encoded(ProgramTest):
    def encoded(self, words):
        return self.exits(0, program(f"hash --encoded {words}")).out.strip()

    def test_it_holds_the_salt_and_the_hash_and_like_reads_it_back(self):
        for flags, written in [
            ("--mcost 4", "m=4,t=1,p=1"),
            ("--mcost 8 --threads 2 --tcost 3 --sponge blake2b", "m=8,t=3,p=2,sponge=blake2b"),
            (
                "--mcost 4 --columns 8 --outlen 64 --blocks 10",
                "m=4,t=1,p=1,blocks=10,columns=8,outlen=64",
            ),
            ("--mcost 4 --variant v2.5-rot256", "m=4,t=1,p=1,variant=v2.5-rot256,sponge=blake2b"),
        ]:
            with self.subTest(flags):
                raw = self.exits(0, program(f"hash {flags} {SALT}")).out
                string = self.encoded(f"{flags} {SALT}")
                tail = f"{b64(b'salt' * 4)}${b64(bytes.fromhex(raw))}"
                self.assertEqual(string, f"$lyra2${written}${tail}")
                for like in (string, f"$lyra2${written}$..."):
                    self.assertEqual(self.exits(0, program(f"hash {SALT} --like", like)).out, raw)

    def test_the_salt_is_fresh_unless_given(self):
        first, second = (self.encoded("--mcost 4 --password p").split("$")[3] for _ in range(2))
        self.assertNotEqual(first, second)
        self.assertEqual(len(first), 22)

    def test_argon2_is_as_its_reference_tool_prints_it(self):
        flags = "--scheme argon2i --mcost 65536 --tcost 2 --threads 4 --outlen 24"
        self.assertEqual(
            self.encoded(f"{flags} --password password --salt somesalt"),
            "$argon2i$v=19$m=65536,t=2,p=4$c29tZXNhbHQ$RdescudvJCsgt3ub+b+dWRWJTmaaJObG",
        )

    def test_what_has_no_string_is_refused(self):
        for words, cause in [
            ("--scheme bcrypt", "but not of bcrypt"),
            ("--mcost 4 --salt short", "a salt of 8 to 32 bytes, not 5"),
            ("--mcost 4 --outlen 8", "a hash of 16 to 64 bytes, not 8"),
        ]:
            result = self.exits(2, program(f"hash --encoded --password p {words}"))
            self.assertIn(cause, result.err)
            self.assertEqual(result.out, "")

    def test_a_damaged_string_is_refused_with_its_cause_and_is_not_repeated(self):
        string = self.encoded(f"--mcost 4 {SALT}")
        for damaged, cause in [
            (string[:-1], "cut short"),
            (string.replace("t=1,p=1", "p=1,t=1"), "in that order"),
            (
                string.replace("p=1", "p=1,columns=256"),
                "leave out a parameter that has its default",
            ),
        ]:
            error = self.exits(2, program(f"hash {SALT} --like", damaged)).err
            self.assertIn(cause, error)
            self.assertNotIn(string[-20:-1], error)

    def test_check_counts_them(self):
        file = self.folder / "users.txt"
        strings = [self.encoded(f"--mcost 4 --password {n}") for n in range(3)]
        file.write_text("".join(f"user{n}:{string}\n" for n, string in enumerate(strings)))
        result = program("check --json", file)
        found, _totals = result.lines()
        self.assertEqual(
            (found["scheme"], found["params"]["mcost"], found["count"]), ("lyra2", 4, 3)
        )
