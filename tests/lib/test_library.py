"""liblyra2 from the outside: what it exports and needs, what it leaves behind, and its examples."""

import base64
import os
import random
import re
import subprocess
from array import array
from pathlib import Path

from program import SOURCE, ProgramTest, Result, execute, program

LIBRARY = Path(os.environ["LIBLYRA2"])
HEADER = SOURCE / "lib/include/lyra2.h"
JNA = Path("/usr/share/java/jna.jar")


def words_left(threads: int, mode: str, seed: int) -> set[int]:
    """Every word in the writable memory and the registers of a process that has made a hash."""
    command = [os.environ["HASH_AND_WAIT"], str(threads), mode]
    with subprocess.Popen(command, 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert child.stdin and child.stdout
        child.stdin.write(random.Random(seed).randbytes(64))
        assert child.stdout.read(1) == b"\n"
        words: set[int] = set()
        maps = Path(f"/proc/{child.pid}/maps").read_text()
        with open(f"/proc/{child.pid}/mem", "rb", 0) as memory:
            for first, last in re.findall(r"^(\w+)-(\w+) rw", maps, re.MULTILINE):
                for page in range(int(first, 16), int(last, 16), 4096):
                    content = os.pread(memory.fileno(), 4096, page)
                    if content != bytes(4096):
                        words.update(array("Q", content))
    assert child.returncode == 0
    return words


def looks_random(word: int) -> bool:
    """As 99 in 100 of a secret's words do, and the loader's stray text and flags do not."""
    octets = word.to_bytes(8, "little")
    return word >> 48 != 0 and len(set(octets)) >= 7 and not octets.isascii()


def traces(threads: int, mode: str) -> set[int]:
    """The words that one password always leaves and another never does."""
    # In turns, so that a word which changes with time cannot pass for one.
    runs = [words_left(threads, mode, seed=run % 2) for run in range(6)]
    return set(filter(looks_random, runs[0].intersection(*runs[2::2]).difference(*runs[1::2])))


class Wiping(ProgramTest):
    def test_the_search_finds_a_hash_that_the_caller_left(self) -> None:
        self.assertEqual(len(traces(1, "careless")), 4)

    def test_nothing_that_depends_on_the_password_is_left(self) -> None:
        for threads in (1, 3):
            for mode in ("fresh", "arena", "refused"):
                with self.subTest(threads=threads, mode=mode):
                    self.assertEqual(len(traces(threads, mode)), 0)


class Linking(ProgramTest):
    def test_exports_just_what_the_header_declares(self) -> None:
        declared = re.findall(r"^LYRA2_API .*?(\w+)\(", HEADER.read_text(), re.MULTILINE)
        table = self.exits(0, execute(["nm", "--dynamic", "--defined-only", LIBRARY])).out
        exported = {line.split()[-1] for line in table.splitlines()} - {"LYRA2_1", "LYRA2_1.1"}
        self.assertIn("PHS", declared)
        later = re.compile("_string|_limits_of|_needs_rehash")
        versioned = {f"{name}@@LYRA2_1" + (".1" if later.search(name) else "") for name in declared}
        self.assertEqual(exported, versioned)

    def test_needs_only_the_compilers_own_libraries(self) -> None:
        headers = self.exits(0, execute(["objdump", "--private-headers", LIBRARY])).out
        needed = set(re.findall(r"NEEDED +(?!ld-linux)(\S+)\.so", headers))
        self.assertIn("libc", needed)
        self.assertLessEqual(needed, {"libc", "libm", "libpthread", "libgcc_s", "libstdc++"})
        self.assertRegex(headers, r"SONAME +liblyra2\.so\.1\n")

    def test_the_header_is_plain_c89(self) -> None:
        strict = ["-std=c89", "-pedantic-errors", "-Wall", "-Wextra", "-Werror"]
        self.exits(0, execute(["cc", *strict, "-fsyntax-only", "-xc", HEADER]))

    def test_the_program_can_measure_it(self) -> None:
        run = program("run --mcost 8 --max-time 0.2s --json --device", f"phs:{LIBRARY}")
        [record] = self.exits(0, run).lines()
        self.assertEqual(record["status"], "ok")
        self.assertGreater(record["verified"], 0)


class Examples(ProgramTest):
    def assert_logs_in(self, result: Result, wrong: str, right: str) -> None:
        """The program must give the very strings that the example stored."""
        before, *logins, after = self.exits(0, result).out.splitlines()
        self.assertEqual(logins, [f"wrong password: {wrong}", f"right password: {right}"])
        for line, tcost in ((before, 1), (after, 2)):
            salt = base64.b64decode(line.split("$")[3] + "==").hex()
            ours = program(
                f"hash --encoded --mcost 1024 --tcost {tcost} --salt-hex {salt} --password",
                "correct horse battery staple",
            )
            self.assertEqual(line, "stored: " + ours.out.strip())

    def test_c(self) -> None:
        result = execute([os.environ["LOGIN_EXAMPLE"]])
        self.assert_logs_in(result, "the password does not match the hash", "success")

    def test_java(self) -> None:
        if not JNA.exists():
            self.skipTest(f"there is no {JNA}")
        sources = sorted((SOURCE / "examples/java").glob("*.java"))
        self.exits(
            0, execute(["javac", "-Xlint:all", "-Werror", "-cp", JNA, "-d", self.folder, *sources])
        )
        java = ["java", "-cp", f"{JNA}:{self.folder}", f"-Djna.library.path={LIBRARY.parent}"]
        self.assert_logs_in(execute([*java, "Login"]), "false", "true")

        thesis = SOURCE / "tests/vectors/lyra2-thesis.jsonl"
        checked = self.exits(0, execute([*java, "KnownAnswers", thesis]))
        self.assertEqual(checked.out, "18 of 18 known answers are right\n")

        line = (SOURCE / "tests/vectors/lyra2.jsonl").read_text().splitlines()[1]
        wrong = self.folder / "wrong.jsonl"
        wrong.write_text(line + "\n" + line.replace('"salt_hex":"', '"salt_hex":"00'))
        checked = self.exits(1, execute([*java, "KnownAnswers", wrong]))
        self.assertEqual(checked.out, "1 of 2 known answers are right\n")
