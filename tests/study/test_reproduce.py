"""`reproduce`, as a user runs it. No test here depends on how fast anything is."""

import json
from pathlib import Path

from program import PROGRAM, Json, ProgramTest, program

STUDIES = ["lyra2-java", "lyra2-avx2", "lyra2-gpu-2015", "argon2-netbsd", "tigerphs", "parity"]
QUICK = "reproduce lyra2-gpu-2015 --quick --max-time 30ms "


def lines_in(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_text().splitlines()]


class Reproduce(ProgramTest):
    def test_the_list(self) -> None:
        listed = self.exits(0, program("reproduce --json")).lines()
        self.assertEqual([study["study"] for study in listed], STUDIES)
        for study in listed:
            self.assertLess(study["quick_seconds"], study["full_seconds"])
        self.assertIn("Lisianoi", self.exits(0, program("reproduce")).out)

    def test_a_study_leaves_records_figures_and_pages_and_goes_on(self) -> None:
        records = self.folder / "records.jsonl"
        first = self.exits(0, program(QUICK + "--shard 1/2 -o", self.folder))
        self.assertRegex(first.err, r"9 of 9 records to measure, in ")
        self.assertIn("could not be tested here", first.out)
        self.assertIn("9 of 18 records", self.exits(0, program(QUICK + "-o", self.folder)).err)
        self.assertEqual(len(lines_in(records)), 18)
        self.assertIn("<svg", (self.folder / "index.html").read_text())
        self.assertIn("896, on a GTX TITAN", (self.folder / "README.md").read_text())
        self.assertTrue(
            (self.folder / "figures/rate-against-memory.pdf").read_bytes().startswith(b"%PDF")
        )

        before = records.read_text()
        claims = self.exits(
            0, program("reproduce lyra2-gpu-2015 --page-only --json -o", self.folder)
        ).lines()
        self.assertEqual({(c["verdict"], "GPU" in c["why"]) for c in claims}, {("untested", True)})
        self.assertEqual(
            (claims, before), (lines_in(self.folder / "claims.jsonl"), records.read_text())
        )

    def test_whole_processes_are_timed_without_naming_a_folder(self) -> None:
        words = "reproduce lyra2-java --quick --part lines-256 --max-time 1ms --shard 14/14 -o"
        self.exits(0, program(words, self.folder))
        (record,) = lines_in(self.folder / "records.jsonl")
        self.assertTrue(record["device"]["id"].startswith("cmd:lyra2-gpubench hash"))
        self.assertGreater(record["peak_memory_bytes"], record["memory_bytes"])

    def test_named_code_is_run_on_the_form_that_it_computes(self) -> None:
        costs = (
            "--outlen {outlen} --mcost {mcost} --tcost {tcost} --password {password} --salt {salt}"
        )
        device = f"--device=cmd:{PROGRAM} hash --sponge blake2b {costs}"
        points = self.exits(0, program("reproduce lyra2-avx2 --dry-run --json", device)).lines()
        forms = {
            (p["params"]["variant"], p["params"]["sponge"])
            for p in points
            if p["device"]["api"] == "cmd"
        }
        self.assertEqual(forms, {("v3", "blake2b")})

    def test_printed_hashes_are_computed_and_a_wrong_one_shows(self) -> None:
        def verdict(flag: str) -> str:
            words = f"reproduce argon2-netbsd --part hashes --json {flag} -o"
            return str(self.exits(0, program(words, self.folder)).lines()[-1]["verdict"])

        self.assertEqual(verdict(""), "holds")
        hashes = self.folder / "hashes.jsonl"
        hashes.write_text(hashes.read_text().replace('"7b96', '"0000'))
        self.assertEqual(verdict(""), "does not hold")

    def test_memmove_is_timed_beside_tigerphs(self) -> None:
        words = "reproduce tigerphs --quick --part table --max-time 1ms --shard 3/4 -o"
        self.exits(0, program(words, self.folder))
        (record,) = lines_in(self.folder / "records.jsonl")
        self.assertGreater(record["probes"]["copy_bytes_per_second"], 0)

    def test_bad_usage_names_its_cause_and_touches_nothing(self) -> None:
        (self.folder / "README.md").write_text("mine")
        for words, cause in {
            "lyra3": "lyra2-java",
            "parity tigerphs": "one study at a time",
            "": "needs a study",
            "parity --part all": "has only cpu, gpu, models",
            "parity --device cmd:true": "takes GPUs and models",
            "argon2-netbsd --device model:h100": "takes no device",
            "parity --page-only": "records.jsonl",
            "parity --quick": "would replace",
        }.items():
            self.assertIn(cause, self.exits(2, program(f"reproduce {words} -o", self.folder)).err)
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["mine"])
        (self.folder / "study").write_text("tigerphs\n")
        self.assertIn(
            "holds the study tigerphs",
            self.exits(2, program("reproduce parity -o", self.folder)).err,
        )
