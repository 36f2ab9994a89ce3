"""verify --compile-for, which needs no card, with the installed NVRTC and with older ones."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = os.environ["PROGRAM"]
# The oldest and the newest target of each. tools/test --full puts the wheels in the build folder.
RELEASES = {"11.8": ("sm_35", "sm_90"), "12.1": ("sm_50", "sm_90"), "12.9": ("sm_50", "sm_121")}


def verify(*words, **environment):
    return subprocess.run(
        [PROGRAM, "verify", "--compile-for", *words],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        check=False,
    )


class CompileFor(unittest.TestCase):
    def expect_every_kernel(self, target, release, **environment):
        listed = subprocess.check_output([PROGRAM, "devices", "--json"], text=True).splitlines()
        [pocl] = [x for x in map(json.loads, listed) if x.get("id") == "opencl:0"]
        count = sum(map(len, pocl["kernels"]["opencl:0"].values()))
        result = verify(target, **environment)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        self.assertRegex(
            result.stdout,
            rf"^{target}: ok; NVRTC {release} compiled {count} of {count} kernels for {target};",
        )

    def test_the_installed_release_and_older_ones_compile_every_kernel(self):
        if os.environ.get("GPUBENCH_FULL_TESTS") != "1":
            self.skipTest("tools/test --full installs NVRTC 11.8, 12.1 and 12.9")
        self.expect_every_kernel("sm_86", r"[\d.]+")
        for release, targets in RELEASES.items():
            [library] = Path(PROGRAM).parent.glob(f"nvrtc-{release}/nvidia/*/lib/libnvrtc.so.*")
            for target in targets:
                with self.subTest(release=release, target=target):
                    self.expect_every_kernel(target, release, LYRA2_GPUBENCH_NVRTC=str(library))

    def test_a_kernel_that_does_not_compile_fails_and_is_named(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "bcrypt.cl").write_text("\nnonsense\n")
            result = verify("sm_86", "--kernel", "boxes-on-chip", "--kernel-dir", folder)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stdout, r"NOT COMPILED.*bcrypt boxes-on-chip.*bcrypt.cl\(2\)")
        self.assertIn("compiled 1 of 2 kernels", result.stdout)

    def test_what_cannot_be_checked_does_not_pass(self):
        for target in ("gfx90a", "sm_", "sm_8.6", "sm_8", "sm_860", ""):
            self.assertEqual(verify(target).returncode, 2, target)
        self.assertEqual(verify("sm_86", "--device", "cpu").returncode, 2)
        self.assertEqual(verify("sm_30").returncode, 1)
        result = verify("sm_86", LYRA2_GPUBENCH_NVRTC="/nonexistent/libnvrtc.so")
        self.assertEqual(result.returncode, 1)
        self.assertIn("/nonexistent/libnvrtc.so", result.stderr)
