"""A wrong hash that comes after a rate takes it away, in every command that reads records."""

import json
import shutil

from made_up import failed
from program import SOURCE, ProgramTest, program


def add_a_mismatch(path, is_chosen=lambda record: True):
    record = next(filter(is_chosen, map(json.loads, path.read_text().splitlines())))
    kept = {key: record[key] for key in ("options", "version", "commit") if key in record}
    wrong = failed(record, "mismatch", "slot 3 differs", date="2100-01-01T00:00:00Z", **kept)
    with path.open("a") as file:
        file.write(json.dumps(wrong) + "\n")


class LaterMismatch(ProgramTest):
    def test_reproduce_holds_no_claim_on_that_device(self):
        shutil.copytree(SOURCE / "results/studies/tigerphs", self.folder, dirs_exist_ok=True)
        # These come from the reference code, and so would stand whatever a device does.
        (self.folder / "dieharder.jsonl").unlink()

        def verdicts(status):
            result = program("reproduce tigerphs --page-only --json -o", self.folder)
            return {claim["verdict"] for claim in self.exits(status, result).lines()}

        self.assertIn("holds", verdicts(0))
        add_a_mismatch(self.folder / "records.jsonl")
        self.assertNotIn("holds", verdicts(1))

    def test_tune_no_longer_recommends_it(self):
        path = shutil.copy(SOURCE / "results/tune/repeat-1.jsonl", self.folder / "tune.jsonl")
        before = self.exits(0, program("tune --from", path))
        add_a_mismatch(path, lambda r: r.get("recommended") and r["scheme"] == "lyra2")
        after = program("tune --from", path)
        self.assertIn("To use lyra2", before.out)
        self.assertNotIn("To use lyra2", after.out)
        self.assertRegex(after.out, "lyra2 ended as mismatch .* slot 3 differs")

    def test_run_measures_the_point_again(self):
        path = self.folder / "records.jsonl"
        words = "run --mcost 8 --device cpu --role defender --max-time 1ms -o"
        self.exits(0, program(words, path))
        add_a_mismatch(path)
        self.exits(0, program(words, path))
        statuses = [json.loads(line)["status"] for line in path.read_text().splitlines()]
        self.assertEqual(statuses, ["ok", "mismatch", "ok"])
