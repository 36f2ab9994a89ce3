"""Runs the program as a user does, on a machine whose GPUs are hidden from it."""

import json
import os
import subprocess
import tempfile
import unittest
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROGRAM = os.environ["PROGRAM"]
PHS_DEVICE = "phs:" + os.environ["TEST_PHS"]
SOURCE = Path(__file__).resolve().parents[2]
POCL = Path("/etc/OpenCL/vendors/pocl.icd")

Json = dict[str, Any]


@dataclass
class Result:
    status: int
    out: str
    err: str

    def lines(self) -> list[Json]:
        """Fails unless standard output holds JSON Lines and nothing else."""
        return [json.loads(line) for line in self.out.splitlines()]


def execute(command: Sequence[str | Path], stdin: bytes = b"", **variables: str) -> Result:
    environment = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    if POCL.exists():
        environment["OCL_ICD_VENDORS"] = str(POCL)
    done = subprocess.run(command, input=stdin, capture_output=True, env=environment | variables)
    return Result(done.returncode, done.stdout.decode(), done.stderr.decode())


def program(words: str, *more: str | Path, stdin: bytes = b"", **variables: str) -> Result:
    return execute([PROGRAM, *words.split(), *more], stdin, **variables)


def known_answers(name: str = "lyra2") -> list[Json]:
    lines = (SOURCE / f"tests/vectors/{name}.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def flags_of(answer: Json, *left_out: str) -> list[str]:
    return [
        f"--{key.replace('_', '-')}={value}"
        for key, value in answer.items()
        if key not in ("hash_hex", *left_out)
    ]


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def exits(self, status: int, result: Result) -> Result:
        self.assertEqual(result.status, status, result.out + result.err)
        return result

    def peak_mib_of_a_hash(self, memory: str) -> float:
        """The kernel's own count, so that it holds under a sanitizer too."""
        arguments = [PROGRAM, "hash", f"--memory={memory}", "--password=p", "--salt=s"]
        quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
        child = os.posix_spawn(PROGRAM, arguments, os.environ, file_actions=quiet)
        _, status, usage = os.wait4(child, 0)
        self.assertEqual(status, 0)
        return usage.ru_maxrss / 1024
