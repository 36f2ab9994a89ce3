"""The three ways of installing with pip, from a clone of HEAD that is then deleted."""

import json
import shutil
import sys

from program import SOURCE, ProgramTest, execute

DEVICES = ["cpu", "opencl:0", "lib:argon2"]
SCRIPT = f"""
import json
from lyra2_gpubench import Result, lyra2, run

records: Result = run(scheme="argon2id", memory="1MiB", device={DEVICES}, max_time="1s")
params = lyra2.Params(mcost=8)
assert lyra2.verify("p", lyra2.hash("p", params), params)
print(json.dumps(records))
"""


class Pip(ProgramTest):
    def ok(self, *command):
        return self.exits(0, execute(command, PYTHONPATH="")).out

    def test_each_way_gives_the_module_and_the_command(self):
        clone = self.folder / "clone"
        self.ok("git", "clone", "--quiet", SOURCE, clone)
        local, wheel, git = (self.folder / name / "bin" for name in ("local", "wheel", "git"))
        for programs in (local, wheel, git):
            self.ok(sys.executable, "-m", "venv", programs.parent)
        # The second then has nothing to compile.
        shared = f"--config-settings=build-dir={self.folder}/build"
        self.ok(local / "pip", "install", shared, clone)
        self.ok(wheel / "pip", "wheel", shared, "--wheel-dir", self.folder, clone)
        (built,) = self.folder.glob("*.whl")
        self.ok(wheel / "pip", "install", f"{built}[cuda]", "mypy==1.18.2")
        self.ok(git / "pip", "install", f"git+file://{clone}")
        for gone in (clone, self.folder / "build"):
            shutil.rmtree(gone)

        for programs in (local, wheel, git):
            words = [
                "run",
                "--scheme",
                "argon2id",
                "--memory",
                "1MiB",
                "--max-time",
                "1s",
                "--json",
            ]
            printed = self.ok(
                programs / "lyra2-gpubench", *words, *(f"--device={d}" for d in DEVICES)
            )
            for records in (
                json.loads(self.ok(programs / "python", "-c", SCRIPT)),
                map(json.loads, printed.splitlines()),
            ):
                found = {(record["device"]["id"], record["status"]) for record in records}
                self.assertEqual(found, {(device, "ok") for device in DEVICES})
        self.assertTrue(list(wheel.parent.glob("lib/*/site-packages/nvidia/*/lib/libnvrtc.so.*")))

        check_types = [wheel / "mypy", "--strict", "--cache-dir=/dev/null", "-c"]
        self.ok(*check_types, SCRIPT)
        self.assertIn(
            "dry_run", self.exits(1, execute([*check_types, SCRIPT + "run(dry_run=1)"])).out
        )
