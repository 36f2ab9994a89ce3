"""tools/gpu-check, laid out as in a bundle, over a scripted program or the real one."""

import shutil
from pathlib import Path

from program import PROGRAM, SOURCE, ProgramTest, Result, execute

# One card through two APIs, after a CPU. What it does with other commands is left to fill in.
SCRIPTED_PROGRAM = """#!/bin/sh
case "$*" in
  "devices --json")
    echo '{"type":"device","id":"opencl:0","kind":"cpu","ids":["opencl:0"]}'
    echo '{"type":"device","id":"cuda:0","kind":"gpu","ids":["cuda:0","opencl:1"]}' ;;
  %s
  run*) echo '{}' >>"$3" ;;
esac
"""


class GpuCheck(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.out = self.folder / "out put"
        self.program = self.folder / "lyra2-gpubench"
        shutil.copy(SOURCE / "tools/gpu-check", self.folder)
        (self.folder / "vectors").symlink_to(SOURCE / "tests/vectors")

    def check(self, *arguments: str | Path) -> Result:
        return execute([self.folder / "gpu-check", *arguments], PATH=f"{self.folder}:/usr/bin:/bin")

    def script(self, cases: str = "") -> None:
        self.program.write_text(SCRIPTED_PROGRAM % cases)
        sanitizer = self.folder / "compute-sanitizer"
        sanitizer.write_text("#!/bin/sh\n")
        for path in (self.program, sanitizer):
            path.chmod(0o755)

    def summary(self) -> str:
        return (self.out / "summary.txt").read_text()

    def test_no_gpu_is_a_failure(self) -> None:
        self.program.symlink_to(PROGRAM)
        self.assertIn("no GPU was found", self.exits(1, self.check(self.out)).err)

    def test_every_api_of_the_card_is_checked(self) -> None:
        self.script()
        self.exits(0, self.check(self.out))
        self.assertIn("passed on cuda:0 opencl:1", self.summary())
        self.assertIn("ok: a batch past 4 GiB on opencl:1", self.summary())
        self.assertIn("ok: every kernel on cuda:0 under compute-sanitizer", self.summary())
        for name in ("Argon2id at 64 MiB, t = 3", "scrypt", "TigerPHS"):
            self.assertRegex(self.summary(), f"ok: {name}.* on opencl:1")
        self.assertEqual(
            sorted(path.name for path in self.out.iterdir()),
            ["devices.jsonl", "grid.jsonl", "log.txt", "scaling.jsonl", "summary.txt"],
        )
        self.assertIn("already holds a check", self.exits(2, self.check(self.out)).err)

    def test_a_failed_step_fails_the_check_and_the_rest_still_runs(self) -> None:
        self.script('"verify --device opencl:1"*) exit 1 ;;')
        self.exits(1, self.check(self.out))
        self.assertIn("FAILED: every kernel on opencl:1", self.summary())
        self.assertIn("ok: the defender", self.summary())

    def test_a_record_without_a_rate_fails_the_check(self) -> None:
        self.script("""run*1536MiB*) echo '{"status":"infeasible"}' >>"$3" ;;""")
        self.exits(1, self.check(self.out))
        self.assertIn("FAILED: 1.5 GiB on cuda:0", self.summary())

    def test_a_hang_is_cut_short(self) -> None:
        self.script("verify*) exec sleep 600 ;;")
        self.exits(1, self.check("--seconds", "10", self.out))
        self.assertIn("NOT FINISHED", self.summary())
        self.assertIn("NOT RUN, no time left: the defender", self.summary())
