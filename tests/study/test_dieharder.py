"""The parts of the studies that need other programs: dieharder, and both compilers."""

import shutil

from program import PROGRAM, ProgramTest, execute, program

STAGE = "reproduce tigerphs --quick --part dieharder --json -o"


class Dieharder(ProgramTest):
    def verdicts(self, **variables):
        claims = self.exits(0, program(STAGE, self.folder / "study", **variables)).lines()
        return [claim["verdict"] for claim in claims[-2:]]

    def test_both_memories_pass_and_a_marred_stream_does_not(self):
        self.assertEqual(self.verdicts(), ["holds", "holds"])
        marring = self.folder / "dieharder"
        marring.write_text(f'#!/bin/sh\ntr a-z b | {shutil.which("dieharder")} "$@"\n')
        marring.chmod(0o755)
        self.assertEqual(self.verdicts(PATH=f"{self.folder}:/usr/bin"), ["does not hold"] * 2)

    def test_a_missing_program_is_named(self):
        result = program(STAGE, self.folder / "study", PATH="/nonexistent")
        self.assertIn("install", self.exits(2, result).err)


class Compilers(ProgramTest):
    def test_a_build_by_each_is_paired(self):
        """Each is a shell around liblyra2, so only their marks differ."""
        folder = PROGRAM.rsplit("/", 1)[0] + "/lib"
        devices = []
        for compiler in ("gcc", "clang"):
            library = self.folder / f"by-{compiler}.so"
            link = ["-Wl,--no-as-needed", f"-L{folder}", f"-Wl,-rpath,{folder}", "-llyra2"]
            self.exits(
                0, execute([compiler, "-shared", "-xc", "-", "-o", library, *link], b"int x;")
            )
            devices += ["--device", f"lib:lyra2:{library}"]
        words = "reproduce lyra2-avx2 --quick --part compilers --max-time 100ms --json -o"
        claim = self.exits(0, program(words, self.folder / "study", *devices)).lines()[-1]
        self.assertIn("by-clang.so and by-gcc.so", claim["claim"])
        self.assertRegex(claim["ours"], r"%.*%.*% less")
