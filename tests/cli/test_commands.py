"""`hash`, `verify`, `devices` and the help."""

import json
import os
import platform
import re
import shutil
import unittest
from pathlib import Path

from program import PHS_DEVICE, PROGRAM, ProgramTest, execute, flags_of, known_answers, program

ANSWERS = known_answers()


class Hash(ProgramTest):
    def test_known_answers(self) -> None:
        for answer in ANSWERS[::8]:
            with self.subTest(answer):
                result = self.exits(0, program("hash", *flags_of(answer)))
                self.assertEqual((result.out, result.err), (answer["hash_hex"] + "\n", ""))

    def test_named_devices_and_kernels(self) -> None:
        for choice in ("--device cpu:reference", "--device opencl", "--kernel single"):
            with self.subTest(choice):
                result = program(f"hash {choice}", *flags_of(ANSWERS[1]))
                self.assertEqual(result.out, ANSWERS[1]["hash_hex"] + "\n", result.err)

    def test_every_way_of_giving_a_password_agrees(self) -> None:
        for text in ("", "-x", "--json", "[a,b]", "a b=c", "%%", "{}", '"q"', "pä\n"):
            with self.subTest(text):
                command = "hash --mcost 3 --salt s"
                expected = self.exits(0, program(command, "--password-hex", text.encode().hex()))
                self.assertEqual(program(command, "--password", text).out, expected.out)
                self.assertEqual(program(command, "--password=" + text).out, expected.out)
                self.assertEqual(program(command, stdin=text.encode()).out, expected.out)

    def test_memory_rounds_down_and_says_so(self) -> None:
        result = program("hash --password p --salt s --memory 1MiB")
        self.assertEqual(result.out, program("hash --password p --salt s --mcost 42").out)
        self.assertIn("--memory 1MiB rounds down to --mcost 42", result.err)

    def test_a_matrix_too_large_is_infeasible(self) -> None:
        result = self.exits(1, program("hash --password p --salt s --memory 48TiB"))
        self.assertRegex(result.err, rf"^infeasible: needs {48 * 2**40} bytes .* \d+ bytes")

    @unittest.skipIf("SANITIZER" in os.environ, "a sanitizer has memory of its own")
    def test_peak_memory_is_little_more_than_the_matrix(self) -> None:
        peak = self.peak_mib_of_a_hash("192MiB")
        self.assertTrue(192 <= peak <= 192 * 1.02 + 16, peak)

    @unittest.skipUnless(platform.machine() == "x86_64", "the program is not built for x86-64")
    @unittest.skipUnless(shutil.which("qemu-x86_64"), "there is no qemu; tools/test --all has it")
    @unittest.skipIf("SANITIZER" in os.environ, "qemu cannot hold a sanitizer's shadow memory")
    def test_processor_without_avx2(self) -> None:
        command = ["qemu-x86_64", "-cpu", "Nehalem", PROGRAM, "hash", *flags_of(ANSWERS[1])]
        self.assertEqual(self.exits(0, execute(command)).out, ANSWERS[1]["hash_hex"] + "\n")
        self.assertIn("lacks avx2", self.exits(2, execute([*command, "--device=cpu:avx2"])).err)


class Verify(ProgramTest):
    def file_of(self, **changes: object) -> Path:
        """One answer, at the parameters that the test library has built in."""
        answer = {"scheme": "lyra2", "mcost": 4, "password_hex": "70", "salt_hex": "73"}
        answer["hash_hex"] = program("hash", *flags_of(answer)).out.strip()
        path = self.folder / "answers.jsonl"
        path.write_text(json.dumps(answer | changes) + "\n")
        return path

    def test_built_in_answers_go_through_every_kernel(self) -> None:
        out = self.exits(0, program("verify --device cpu")).out
        kernels = program("devices --json").lines()[0]["kernels"]["cpu"]["lyra2"]
        for kernel in kernels:
            self.assertRegex(out, rf"cpu: ok; right: .*{kernel} [1-9]")

    def test_apis_without_devices_are_named(self) -> None:
        result = program("verify", self.file_of(), OCL_ICD_VENDORS=str(self.folder))
        self.assertIn("cpu:reference: ok", self.exits(0, result).out)
        self.assertIn("cuda: not verified: no", result.out)
        self.assertIn("opencl: not verified: no", result.out)

    def test_a_wrong_answer_fails_and_names_its_line(self) -> None:
        path = self.file_of(hash_hex="00" * 32)
        result = self.exits(1, program("verify --device cpu --kernel single", path))
        self.assertIn(f"MISMATCH on cpu: {path}:1, kernel single", result.out)
        self.assertIn("cpu: FAILED; right: none; wrong: 1", result.out)

    def test_what_could_not_run_has_not_passed(self) -> None:
        result = self.exits(1, program("verify --device cpu", self.file_of(mcost=2**31)))
        self.assertIn("NOT RUN", result.out)
        self.assertIn("right: none; could not run", result.out)

    def test_every_slot_is_checked(self) -> None:
        arguments = (self.file_of(), "--device", PHS_DEVICE)
        self.exits(0, program("verify", *arguments))
        # Each worker's first call is wrong, and the known input is the last of five.
        result = self.exits(1, program("verify", *arguments, PHS_FAULT="flip-first"))
        self.assertIn("MISMATCH", result.out)


class Devices(ProgramTest):
    def test_json(self) -> None:
        lines = self.exits(0, program("devices --json")).lines()
        devices = {line["id"]: line for line in lines if line["type"] == "device"}
        self.assertIn("cpu:reference", devices["cpu"]["ids"])
        self.assertEqual(devices["opencl:0"]["kind"], "cpu")
        self.assertIn("four-lane", devices["opencl:0"]["kernels"]["opencl:0"]["lyra2"])
        cuda, opencl = (line for line in lines if line["type"] == "backend")
        self.assertIn(cuda["state"], ("not built", "no driver", "no NVRTC", "no device"))
        self.assertNotEqual(cuda["remedy"], "")
        self.assertEqual(opencl["state"], "ready")

    def test_text(self) -> None:
        out = self.exits(0, program("devices")).out
        for text in ("cpu:reference", "opencl:0", "four-lane", "remedy: ", "model:h100"):
            self.assertIn(text, out)


class Help(ProgramTest):
    def test_examples_use_only_flags_that_exist(self) -> None:
        overview = self.exits(0, program("--help")).out
        for command in ("devices", "hash", "verify", "run"):
            self.assertIn(f"  lyra2-gpubench {command}", overview)
            options, examples = self.exits(0, program(f"{command} --help")).out.split("Examples:")
            flags = set(re.findall(r"--[a-z-]+", examples))
            self.assertTrue(flags and flags <= set(re.findall(r"--[a-z-]+", options)), flags)

    def test_version(self) -> None:
        self.assertRegex(program("--version").out, r"^lyra2-gpubench \d+\.\d+\.\d+ \(.+\)\n$")

    def test_output_that_cannot_be_written_is_a_failure(self) -> None:
        result = self.exits(1, execute(["sh", "-c", '"$0" --version >/dev/full', PROGRAM]))
        self.assertIn("cannot write to standard output", result.err)
