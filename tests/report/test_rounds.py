"""`run --repeat`, and what `report` and `compare` make of its rounds."""

from made_up import ReportTest, defender, failed
from program import program

RUN = "run --json --mcost 4,8 --columns 4 --max-time 100ms --role defender --repeat"


def steady(rate, **more):
    samples = [rate * (1 + step / 1000) for step in range(-4, 5)]
    return defender(1, rate, sampling={"rate": {"samples": samples}}, **more)


def rounds(*rates):
    return [steady(rate, options={"round": at + 1}) for at, rate in enumerate(rates)]


class Rounds(ReportTest):
    def change(self, old, new):
        result = program("compare --json", self.file(old, "old.jsonl"), self.file(new, "new.jsonl"))
        return self.exits(0, result).lines()[0]["change"]

    def test_the_grid_is_measured_in_turns_and_resumes(self):
        path = self.folder / "rounds.jsonl"
        self.exits(0, program(f"{RUN} 2 -o", path))
        before = path.read_text()
        lines = self.exits(0, program(f"{RUN} 3 -o", path)).lines()
        order = [(line["options"]["round"], line["params"]["mcost"]) for line in lines]
        self.assertEqual(order, [(turn, mcost) for turn in (1, 2, 3) for mcost in (4, 8)])
        self.assertEqual(len(path.read_text().removeprefix(before).splitlines()), 2)
        self.assertIn(
            "between 3 rounds",
            self.exits(0, program(f"{RUN.replace('--json', '')} 3 -o", path)).out,
        )

    def test_a_report_gives_their_median_and_spread(self):
        (row,) = self.rows(rounds(90, 110, 100))
        self.assertEqual(float(row["hashes_per_second"]), 100)
        self.assertAlmostEqual(float(row["spread"]), 0.14826)
        self.assertIn("--repeat 3", row["command"])

    def test_a_wrong_hash_in_one_round_overturns_the_rest(self):
        first, *rest = rounds(90, 110, 100)
        (row,) = self.rows(
            [failed(first, "mismatch", "wrong", options={"round": 1}, commit="aaaa"), *rest]
        )
        self.assertEqual(row["status"], "mismatch")

    def test_a_drift_is_no_change_and_a_change_is(self):
        drifting = rounds(92, 108, 100, 95, 105)
        self.assertEqual(self.change([steady(100)], [steady(92)]), "slower")
        self.assertEqual(self.change(drifting, rounds(85, 99, 92, 88, 96)), "the same")
        self.assertEqual(self.change(drifting, [steady(92)]), "the same")
        self.assertEqual(self.change([steady(92)], drifting), "the same")
        self.assertEqual(self.change(drifting, rounds(46, 54, 50, 48, 52)), "slower")
        self.assertEqual(self.change([steady(40)], drifting), "faster")
