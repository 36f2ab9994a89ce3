"""Bad input gets exit 2 and one line: the flag, the value, and what would be valid."""

from program import ProgramTest, Result, program

HASH = "hash --password p --salt s "
TIGER = "hash --scheme tigerphs --mcost 4 "

# For both `hash` and `run`: the flags, then what the line must hold.
BAD_PARAMETERS = [
    ("--mcost 8 --tcost 0", "--tcost 0", "from 1"),
    ("--mcost 8 --tcost -1", "--tcost -1", "from 1"),
    ("--mcost 2", "--mcost 2", "from 3"),
    ("--mcost 10 --threads 2", "--mcost 10", "8 and 12"),
    ("--mcost 4 --threads 3", "--mcost 4", "nearest is 12"),
    ("--mcost 256M", "--mcost 256M", "--memory 256MiB"),
    ("--memory 256", "--memory 256", "256MiB"),
    ("--memory 1KiB", "--memory 1KiB", "at least 72 KiB"),
    ("--memory 1MiB --mcost 8", "--memory 1MiB", "not both"),
    ("--mcost 8 --sponge sha3", "--sponge sha3", "blake2b, blamka"),
    ("--mcost 8 --blocks 9", "--blocks 9", "8, 10, 12"),
    ("--mcost 8 --rounds 13", "--rounds 13", "1 to 12"),
    ("--mcost 8 --outlen 0", "--outlen 0", "from 1"),
    ("--mcost 8 --scheme md5", "--scheme md5", "lyra2"),
    ("--mcost 8 --variant v2.5-rot128 --threads 2", "--threads 2", "only 1"),
    ("--mcost 99999999999999999999", "--mcost 99999999999999999999", "to 4294967295"),
    ("--mcost 4294967295 --columns 4294967295", "--mcost 4294967295", "the most is"),
    ("--memory 99999999999TiB", "--memory 99999999999TiB", "to 1048576TiB"),
    ("--mcost 8 --device tpu", "--device tpu", "cuda:N"),
    ("--mcost 8 --device cpu:neon", "--device cpu:neon", "cpu:reference"),
    ("--mcost 8 --device opencl:99", "--device opencl:99", "opencl:0"),
    ("--mcost 8 --device cuda:0", "--device cuda:0", "; "),
    ("--mcost 8 --device phs:no-such.so", "--device phs:no-such.so", "exports PHS()"),
    ("--mcost 8 --device phs:libm.so.6", "--device phs:libm.so.6", "exports PHS()"),
    ("--mcost 8 --device cpu --kernel four-lane", "--kernel four-lane", "single"),
    ("--scheme scrypt --mcost 1000", "--mcost 1000", "power of two", "512 and 1024"),
    ("--scheme scrypt --mcost 16 --tcost 2", "--tcost 2", "scrypt has no such parameter"),
    ("--scheme argon2id --mcost 64 --sponge blamka", "--sponge blamka", "--threads"),
    ("--mcost 8 --multiplies 3", "--multiplies 3", "lyra2 has no such parameter"),
    ("--scheme argon2id --mcost 31 --threads 4", "--mcost 31", "from 32"),
    ("--preset nist", "--preset nist", "owasp, rfc9106-first, rfc9106-second"),
    ("--preset rfc9106-first --scheme scrypt", "--scheme scrypt", "--preset"),
    ("--like =19=65536,t=3,p=4", "--like", "single quotes"),
    ("--like=", "--like", "argon2id, argon2i"),
    ("--like $6$salt$hash", "--like", "sha512crypt is not modelled"),
    ("--like $argon2id$v=19$m=64,t=1,p=9", "--like", "from 72"),
    ("--scheme bcrypt --cost 32", "--tcost 32", "4 to 31"),
    ("--scheme bcrypt --cost 5 --tcost 5", "--cost or --tcost", "not both"),
    ("--scheme yescrypt --mcost 16 --cost 5", "--cost 5", "yescrypt has no such parameter"),
    ("--mcost 8 --device cmd:", "--device cmd:", "{password}"),
    ("--mcost 8 --device cmd:no-such-program", "no-such-program", "no shell"),
    ("--mcost 8 --device cmd:{pasword}", "{pasword}", "password, salt"),
    ("--mcost 8 --device cmd:'echo", "cmd:'echo", "never closed"),
    ("--mcost 8 --mcost 9", "--mcost", "once"),
    ("--mcost 8 --colour", "--colour", "--help"),
    ("--mcost", "--mcost", "--help"),
]

BAD_COMMANDS = [
    ("", "no command", "devices, hash, verify, run"),
    ("crack", "crack", "devices, hash, verify, run"),
    ("hash --mcost 8 --salt s --password-hex abc", "--password-hex abc", "digits"),
    ("hash --mcost 8 --password p --salt-hex zz", "--salt-hex zz", "digits"),
    ("hash --mcost 8 --password p", "--salt", "--salt-hex"),
    (HASH + "--mcost 8 --password-hex 00", "--password-hex", "not both"),
    (HASH, "--mcost", "--memory 24MiB"),
    (HASH + "--mcost 8,9", "--mcost 8,9", "whole number"),
    (HASH + "--mcost 8 --device model:h100", "--device model:h100", "only run"),
    (HASH + "--scheme argon2id --mcost 64", "--salt s", "at least 8 bytes"),
    (HASH + "--mcost 8 --data-hex 00", "--data-hex 00", "lyra2 takes no"),
    (TIGER + "--password p --salt s --secret-hex 00", "--secret-hex", "tigerphs takes no"),
    (TIGER + "--password p --salt s --from-hex 00", "--from-hex 00", "takes no"),
    (TIGER + "--part server", "--from-hex", "needed"),
    (TIGER + "--part server --from-hex 00", "--from-hex 00", "--outlen, 32"),
    (TIGER + "--part server --outlen 1 --from-hex 00 --salt=", "--salt", "no password or salt"),
    (TIGER + "--part update --from-hex 00", "--from-mcost"),
    (TIGER + "--part update --from-mcost 4 --from-hex 00", "--mcost 4", "above --from-mcost 4"),
    (HASH + "--preset owasp --like $argon2d$v=19$m=8,t=1,p=1", "--like", "not both"),
    ("run --scheme tigerphs --part client", "--part", "no such option"),
    ("run --scheme scrypt,argon2i --columns 4", "--columns 4", "no such parameter"),
    ("run --patience 3", "--patience 3", "10s"),
    ("verify no-such.jsonl", "no-such.jsonl", "read"),
    ("verify --batch 0", "--batch 0", "from 1"),
    ("run --device cpu --skip-kernel four-lane", "--skip-kernel four-lane", "single"),
    ("run --kernel single --skip-kernel single", "--skip-kernel single", "--kernel asks"),
    ("verify --device cpu --kernel=", "--kernel ''", "missing"),
    ("run --mcost 8,,9", "--mcost 8,,9", "1,2,4"),
    ("run --mcost 8,2", "--mcost 2", "from 3"),
    ("run --mcost 9..3", "--mcost 9..3", "backwards"),
    ("run --mcost 3..9:0", "--mcost 3..9:0", "10..200:10"),
    ("run --mcost 3..9:x1", "--mcost 3..9:x1", "10..200:10"),
    ("run --mcost 3..", "--mcost 3..", "10..200:10"),
    ("run --mcost 3..4000000000", "--mcost 3..4000000000", "100000"),
    ("run --mcost 3..1000 --tcost 1..1000", "1000 of --tcost", "100000"),
    ("run --max-time 10", "--max-time 10", "10s"),
    ("run --cores 0", "--cores 0", "from 1"),
    ("run --role thief", "--role thief", "defender or attacker"),
    ("run --role defender --device model:h100", "--device model:h100", "only cpu"),
    ("run --device model:voodoo2", "model:voodoo2", "h100"),
    ("run --device-memory 24", "--device-memory 24", "unit"),
    ("run --cards no-such.json", "no-such.json", "read"),
    ("run --device cpu -o no-such/out.jsonl", "--output no-such/out.jsonl", "can be written"),
]


class BadInput(ProgramTest):
    def refused(self, result: Result, *expected: str) -> None:
        self.exits(2, result)
        self.assertEqual(result.out, "")
        self.assertEqual(len(result.err.splitlines()), 1, result.err)
        for text in expected:
            self.assertIn(text, result.err)

    def test_parameters(self) -> None:
        for flags, *expected in BAD_PARAMETERS:
            for command in (HASH, "run "):
                with self.subTest(command + flags):
                    self.refused(program(command + flags), *expected)

    def test_commands(self) -> None:
        for words, *expected in BAD_COMMANDS:
            with self.subTest(words):
                self.refused(program(words), *expected)

    def test_control_characters_do_not_break_the_line(self) -> None:
        self.refused(program("run --mcost", "8\n\x1b[2J9"), r"8\x0a\x1b[2J9")
        self.refused(program("run", "a\nb"), r"a\x0ab")

    def test_password_limit(self) -> None:
        self.exits(0, program("hash --mcost 3 --salt s", stdin=bytes(2**20)))
        self.refused(program("hash --mcost 3 --salt s", stdin=bytes(2**20 + 1)), "1048576 bytes")

    def test_damaged_answer_file_names_the_line(self) -> None:
        path = self.folder / "answers.jsonl"
        path.write_text("\n{not json\n")
        self.refused(program("verify", path), f"{path}:2")

    def test_a_refused_run_leaves_no_file(self) -> None:
        path = self.folder / "out.jsonl"
        self.refused(program("run --device tpu -o", path))
        self.assertFalse(path.exists())
