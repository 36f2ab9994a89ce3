"""tools/gpu-check, laid out as in a bundle, over a scripted program or the real one."""

import json
import math
import shutil
from pathlib import Path

from program import PROGRAM, SOURCE, Json, ProgramTest, Result, execute

LIST = '"devices --json")'
ONLY_OPENCL = f"{LIST} list_device opencl:0 '%s' gpu; list_backend cuda 'no NVRTC'; exit ;;"
ONLY_CUDA = "list_device cuda:0 Card gpu; list_backend opencl 'no driver'; exit"


class GpuCheck(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.out = self.folder / "out put"
        self.program = self.folder / "lyra2-gpubench"
        for path in (
            "tools/gpu-check",
            "tools/gpu-figures",
            "measure/records/files/known_answers.jsonl",
        ):
            shutil.copy(SOURCE / path, self.folder)
        (self.folder / "vectors").symlink_to(SOURCE / "tests/vectors")
        self.tool("compute-sanitizer", "")
        self.tool("nvidia-smi", "exit 9")

    def tool(self, name: str, text: str) -> None:
        (self.folder / name).write_text(f"#!/bin/sh\n{text}\n")
        (self.folder / name).chmod(0o755)

    def check(self, *arguments: str | Path) -> Result:
        return execute([self.folder / "gpu-check", *arguments], PATH=f"{self.folder}:/usr/bin:/bin")

    def script(self, cases: str = "") -> None:
        shutil.copy(SOURCE / "tests/cli/scripted_card.sh", self.program)
        (self.folder / "script").write_text(f"case $* in {cases} esac")

    def summary(self) -> str:
        return (self.out / "summary.txt").read_text()

    def calls(self, *words: str) -> list[str]:
        lines = (self.folder / "calls").read_text().splitlines()
        return [line for line in lines if all(word in line for word in words)]

    def test_no_gpu_is_a_failure(self) -> None:
        self.program.symlink_to(PROGRAM)
        self.assertRegex(self.exits(1, self.check(self.out)).err, "no GPU was found|NVIDIA card")
        self.tool("nvidia-smi", "echo GPU 0: NVIDIA H100")
        self.assertIn("nvidia-smi shows an NVIDIA card", self.exits(1, self.check(self.out)).err)

    def test_every_api_of_the_card_is_checked(self) -> None:
        self.script()
        self.exits(0, self.check(self.out))
        for line in (
            "passed on cuda:0 opencl:1",
            "ok: lyra2 staggered on opencl:1, a batch past 4 GiB",
            "ok: scrypt s on cuda:0, under memcheck",
            "ok: scrypt s on cuda:0, under racecheck",
            "ok: scrypt s on cuda:0, under synccheck",
            "ok: plain alone, blamka at 384 MiB and T = 1 on cuda:0",
            "ok: 8, 24 and 96 MiB at T = 2 and 8 on cuda:0",
            "ok: plain alone, blamka at 24 MiB and T = 8 on cuda:0",
            "ok: Argon2id at 1 GiB, t = 1 on opencl:1",
            "ok: scrypt at N = 2^17 on cuda:0",
        ):
            self.assertIn(line, self.summary())
        self.assertNotIn("skipped", self.summary())
        self.assertTrue(self.calls("--device cuda:0", "--memory 24MiB,96MiB,384MiB --device cpu"))
        self.assertEqual(
            sorted(path.stem for path in self.out.iterdir()),
            ["devices", "grid", "kernels", "log", "scaling", "summary"],
        )
        self.assertIn("already holds a check", self.exits(2, self.check(self.out)).err)

    def test_the_real_program_takes_every_command(self) -> None:
        self.script()
        self.exits(0, self.check(self.out, "opencl:0"))
        runs = self.calls("run -o")
        self.assertGreater(len(runs), 10)
        for call in runs:
            words = call.split(".jsonl ")[1].replace("plain", "four-lane").split()
            if "staggered" not in words:
                self.exits(0, execute([PROGRAM, "run", "--dry-run", *words]))

    def test_the_measurements_leave_a_third_of_the_time_to_compile_and_verify(self) -> None:
        self.script()
        self.exits(0, self.check(self.out))
        seconds = 0
        for call in self.calls("run -o"):
            words = call.split(".jsonl ")[1].split()
            given = dict(zip(words[::2], words[1::2], strict=True))
            points = math.prod(value.count(",") + 1 for value in given.values())
            records = points * (words.count("--device") + (" cpu" in call and "--role" not in call))
            # The scripted card has two of Lyra2's nine kernels.
            kernels = 9 / 2 if "--kernel" in given else 1
            seconds += records * kernels * int(given.get("--max-time", "10s").rstrip("s"))
        self.assertLess(seconds, 1000)

    def test_every_scheme_is_verified_and_measured(self) -> None:
        self.script('verify*) cat "$2" >>"$here/verified" ;;')
        self.exits(0, self.check(self.out, "cuda:0"))
        verified = (self.folder / "verified").read_text()
        devices = execute([PROGRAM, "devices", "--json"]).lines()
        schemes = next(line["kernels"]["cpu"] for line in devices if line.get("id") == "cpu")
        self.assertIn("pbkdf2-sha1", schemes)
        for scheme in schemes:
            self.assertIn(f'"scheme":"{scheme}"', verified)
            self.assertTrue(self.calls(f"--device cuda:0 --scheme {scheme} "), scheme)
            self.assertTrue(self.calls(f"--role defender --scheme {scheme} "), scheme)

    def test_a_device_that_is_not_listed_is_refused(self) -> None:
        self.script()
        self.assertIn("cuda:7: no such device", self.exits(2, self.check(self.out, "cuda:7")).err)

    def test_an_nvidia_card_must_be_measured_through_cuda(self) -> None:
        self.script(ONLY_OPENCL % "NVIDIA H100")
        self.exits(1, self.check(self.out))
        self.assertIn("CUDA was skipped: no NVRTC (why); do this", self.summary())
        self.assertIn("nothing was measured through CUDA", self.summary())
        self.assertIn("ok: 1.5 GiB on opencl:0", self.summary())

        self.script(ONLY_OPENCL % "Radeon")
        self.tool("nvidia-smi", "echo GPU 0: NVIDIA H100")
        self.assertIn("FAILED: nvidia-smi shows", self.exits(1, self.check(self.folder / "b")).out)

    def test_a_skipped_opencl_is_explained(self) -> None:
        self.script(f"{LIST} {ONLY_CUDA} ;;")
        self.exits(0, self.check(self.out))
        self.assertIn("OpenCL was skipped: no driver (why); do this", self.summary())

    def test_opencl_is_reached_with_no_loader_and_no_icd_file(self) -> None:
        found = "$OCL_ICD_VENDORS == libnvidia-opencl.so.1 && $LYRA2_GPUBENCH_OPENCL == */opencl/*"
        self.script(
            f"{LIST} [[ {found} ]] || {{ {ONLY_CUDA}; }} ;; *opencl:1*) [[ {found} ]] || exit ;;"
        )
        self.exits(0, self.check(self.out))
        self.assertIn("passed on cuda:0 opencl:1", self.summary())

    def test_a_kernel_that_fails_its_answers_is_not_measured_and_hides_no_other(self) -> None:
        self.script('verify*/lyra2.jsonl" --device cuda:0 --kernel staggered"*) exit 1 ;;')
        self.exits(1, self.check(self.out))
        self.assertIn("FAILED: lyra2 staggered on cuda:0, known answers", self.summary())
        self.assertIn("ok: argon2id staggered on cuda:0, known answers", self.summary())
        self.assertIn("ok: 1.5 GiB on cuda:0, with --skip-kernel staggered", self.summary())
        self.assertEqual(self.calls("--skip-kernel"), self.calls("cuda:0 --scheme lyra2 "))
        self.assertNotIn("staggered alone", self.summary())

    def test_a_step_is_made_again_without_the_kernel_that_faulted_in_it(self) -> None:
        self.script("""*--skip-kernel*) ;; run*cuda:0*24MiB,96MiB,384MiB*)
            append error 'kernel staggered, depth 2: bad address; then kernel plain: lost'
            append error 'kernel plain: lost'; exit 1 ;;""")
        self.exits(1, self.check(self.out))
        self.assertIn("FAILED: 24, 96 and 384 MiB on cuda:0 (", self.summary())
        self.assertIn("384 MiB on cuda:0, with --skip-kernel staggered (", self.summary())
        self.assertIn("did NOT pass: 1 steps", self.summary())

    def test_a_point_that_does_not_fit_fails_the_check_but_a_kernel_does_not(self) -> None:
        self.script("""run*cuda:0*1536MiB* | run*"--kernel plain"*) append infeasible; exit ;;
            verify*plain*200) echo 'cuda:0: FAILED; right: none; not for plain'; exit 1 ;;""")
        self.exits(1, self.check(self.out))
        self.assertIn("FAILED to fit: 1.5 GiB on cuda:0", self.summary())
        self.assertIn("left out, it does not fit: plain alone", self.summary())
        self.assertIn("did NOT pass: 1 steps", self.summary())

    def test_a_sanitizers_finding_fails_the_check_but_its_refusal_does_not(self) -> None:
        self.script()
        self.tool("compute-sanitizer", "echo '========= Error: Device not supported'; exit 1")
        self.exits(0, self.check(self.out))
        self.assertRegex(self.summary(), "left out: racecheck on cuda:0.*Device not supported")

        finding = "[ $2 != racecheck ] || { echo '========= Error: Race reported'; exit 1; }"
        self.tool("compute-sanitizer", finding)
        printed = self.exits(1, self.check(self.folder / "again")).out
        self.assertIn("FAILED: lyra2 plain on cuda:0, under racecheck", printed)
        self.assertIn("ok: lyra2 plain on cuda:0, under synccheck", printed)

    def test_a_hang_is_cut_short(self) -> None:
        self.script("verify*) exec sleep 600 ;;")
        self.exits(1, self.check("--seconds", "10", self.out))
        self.assertIn("NOT FINISHED", self.summary())
        self.assertIn("NOT RUN, no time left: the defender", self.summary())


def made_up_record(device: str, scheme: str, **params: str | int) -> Json:
    return {
        "scheme": scheme,
        "params": params,
        "memory_bytes": 2304 * 1024,
        "device": {"id": device, "api": device.split(":")[0], "clock_hertz": 1e9},
        "hashes_per_second": 231.25,
        "tuning": {"kernel": "k"},
        "probes": {"shuffle_seconds": None, "shared_read_seconds": 1.15e-08},
        "explanation": {
            "resident": 7,
            "cycles_per_step": 249.7,
            "clock_hertz": 2e9,
            "held_by": "x",
        },
        "options": {"kernel": None},
    }


class GpuFigures(ProgramTest):
    def lines(self, name: str, lines: list[Json]) -> Path:
        text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
        (self.folder / name).write_text(text)
        return self.folder / name

    def words(self, model: Path, records: list[Json]) -> str:
        result = execute([SOURCE / "tools/gpu-figures", model, self.lines("records", records)])
        self.assertEqual(self.exits(0, result).err, "")
        return " ".join(result.out.split())

    def test_each_record_stands_beside_the_figure_for_its_own_kernel(self) -> None:
        assumed = {"assumed_shuffle_cycles": 24, "assumed_shared_cycles": 25}
        model: list[Json] = [
            {"scheme": "lyra2", "kernel": "k2", "sponge": "blamka", "step_cycles": 1},
            {"scheme": "lyra2", "kernel": "k", "sponge": "blake2b", "step_cycles": 2},
            {"scheme": "lyra2", "kernel": "k", "sponge": "blamka", "step_cycles": 211, **assumed},
            {"scheme": "scrypt", "kernel": "k", "step_cycles": 489},
        ]
        records = [
            made_up_record("cuda:0", "lyra2", sponge="blamka", tcost=1),
            made_up_record("cuda:0", "scrypt"),
            made_up_record("cuda:1", "lyra2", sponge="blamka", tcost=3),
            made_up_record("opencl:0", "scrypt"),
        ]
        words = self.words(self.lines("model", model), records)
        for row in (
            "cuda:0 lyra2 blamka 2.2 k 231.2 7 250 211 x",
            "cuda:0 scrypt 2.2 k 231.2 7 250 489 x",
            "cuda:1 lyra2 blamka 2.2 k 231.2 7 250 - x",
            "opencl:0 scrypt 2.2 k 231.2 7 250 - x",
            "cuda:0 shuffle - 24 cuda:0 shared-memory read 23.0 25 cuda:1",
        ):
            self.assertIn(row, words)

    def test_a_rate_stands_beside_the_published_one(self) -> None:
        run = "run --scheme pbkdf2-sha512 --tcost 1024 --device model:h100 --json"
        [model] = execute([PROGRAM, *run.split()]).lines()
        made_up = made_up_record("cuda:0", "pbkdf2-sha512", tcost=1024)
        record = made_up | {
            "hashes_per_second": 2_604_600,
            **{key: model[key] for key in ("memory_bytes", "published")},
            "ceiling_hashes_per_second": 5e6,
        }
        computed = [{"scheme": "pbkdf2-sha512", "kernel": "k", "step_cycles": 77}]
        words = self.words(self.lines("model", computed), [record, made_up])
        self.assertIn("cuda:0 pbkdf2-sha512 - k 2604600.0 7 250 77 x", words)
        self.assertIn("cuda:0 pbkdf2-sha512 - 1024 2604600 2170500 5000000 120%", words)
        self.assertIn("cuda:0 pbkdf2-sha512 2.2 1024 231 - - -", words)

    def test_a_rate_stands_beside_the_one_computed_for_its_own_card_and_point(self) -> None:
        def line(card: str, *rates: int) -> Json:
            points = [
                {"mib": 2, "tcost": tcost, "expected_hashes_per_second": rate}
                for tcost, rate in zip((1, 8), rates, strict=True)
            ]
            return {"scheme": "lyra2", "kernel": "k", "card": card, "rates": points}

        records = [
            made_up_record(f"cuda:{n}", "lyra2", tcost=tcost) | {"ceiling": {"basis": basis}}
            for n, (tcost, basis) in enumerate(
                [(8, "catalogue:b+probes"), (2, "catalogue:b"), (8, "catalogue:c"), (8, "driver")]
            )
        ]
        words = self.words(self.lines("model", [line("a", 1, 2), line("b", 3, 4)]), records)
        self.assertIn("cuda:0 lyra2 2.2 8 231 - - - 4 cuda:1", words)
        for n, tcost in ((1, 2), (2, 8), (3, 8)):
            self.assertIn(f"cuda:{n} lyra2 2.2 {tcost} 231 - - - - ", words)

    def test_it_says_what_is_missing(self) -> None:
        words = self.words(self.folder / "absent", [{"explanation": None}])
        self.assertIn("There are no computed figures", words)
        self.assertIn("No record was measured on a GPU", words)
