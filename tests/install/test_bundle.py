"""tools/bundle, in a checkout of its own that holds the program which is already built."""

import re
import shutil
from pathlib import Path

from program import PROGRAM, SOURCE, ProgramTest, execute


def runpath(program: str | Path) -> list[str]:
    [text] = re.findall(r"R(?:UN)?PATH\).*\[(.*)\]", execute(["readelf", "-d", program]).out)
    return str(text).split(":")


class Bundle(ProgramTest):
    def test_the_built_programs_load_nothing_from_the_current_folder(self) -> None:
        for program in (PROGRAM, PROGRAM + "-worker"):
            self.assertNotIn("", runpath(program))

    def test_it_carries_what_a_bare_machine_lacks(self) -> None:
        root, bundle = self.folder / "checkout", self.folder / "bundle"
        shutil.copytree(SOURCE / "tools", root / "tools")
        with (root / "tools/setup.sh").open("a") as setup:
            setup.write("build_program() { :; }\n")
        for name in ("LICENSE", "measure", "tests"):
            (root / name).symlink_to(SOURCE / name)
        (root / "build").symlink_to(Path(PROGRAM).parent)
        (root / "results/timing-model").mkdir(parents=True)
        (root / "results/timing-model/cycles.jsonl").write_text("{}\n")
        self.exits(0, execute([root / "tools/bundle", bundle]))

        for name in ("gpu-check", "gpu-figures", "cycles.jsonl", "known_answers.jsonl"):
            self.assertTrue((bundle / name).is_file(), name)
        for name in ("lyra2-gpubench", "lyra2-gpubench-worker"):
            self.assertEqual(runpath(bundle / name), ["$ORIGIN/lib"])
        # The carried loader, given a driver's library and no ICD file, as gpu-check tries it.
        devices = execute(
            [bundle / "lyra2-gpubench", "devices"],
            LYRA2_GPUBENCH_OPENCL=str(bundle / "opencl/libOpenCL.so.1"),
            OCL_ICD_VENDORS="libpocl.so.2",
        )
        self.assertIn("opencl:0", devices.out)
