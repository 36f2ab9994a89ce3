"""The front of several budgets, and the flags that choose what is drawn."""

import json
import re

from made_up import ReportTest, defender, model, record, study, words_of
from program import SOURCE, program

FRONT = SOURCE / "results/front/records.jsonl"
LINES = [json.loads(line) for line in FRONT.read_text().splitlines()]
CHOICES = [line for line in LINES if line.get("recommended")]


class Front(ReportTest):
    def figures(self, lines, *flags):
        self.report(lines, "--figures", self.folder / "figures", *flags)
        return {path.stem: words_of(path) for path in self.folder.glob("figures/*.svg")}

    def test_a_range_gives_a_choice_at_each_budget(self):
        words = (
            "tune --json --scheme argon2id --policy none --device cpu --percentile 50 --memory 1MiB"
        )
        lines = self.exits(0, program(f"{words} --max-time 2s --latency 50ms..200ms")).lines()
        choices = [line["advice"] for line in lines if line.get("recommended")]
        self.assertEqual(
            [round(c["budget"]["latency_seconds"], 6) for c in choices], [0.05, 0.1, 0.2]
        )
        self.assertEqual(len({choice["front"] for choice in choices}), 1)
        for text in ("1s..25ms", "25ms,", "25..50", "1ms..1s:1ms", "25ms,2min"):
            self.assertIn("--latency", self.exits(2, program(f"{words} --latency {text}")).err)

    def test_one_figure_marks_every_choice(self):
        (name, words), *others = self.figures(LINES).items()
        self.assertEqual((name, others), ("front", []))
        self.assertEqual(len(re.findall(r"\d×\d", words)), len(CHOICES))

    def test_tune_and_the_report_tell_the_same(self):
        told = " ".join(self.exits(0, program("tune --from", FRONT)).out.split())
        for part in told.split("For budgets"):
            self.assertIn(part.strip(), self.words(LINES))
        self.assertEqual(
            sum(row["recommended"] == "true" for row in self.attacks(LINES)), len(CHOICES)
        )

    def test_a_paper_gets_the_figure_and_a_table_in_one_column(self):
        text = self.written(LINES, "paper.tex", "--figures", self.folder / "figures")
        first = text.split("\\end{figure}")[0]
        self.assertIn("{figures/front.pdf}", first)
        self.assertNotIn("table*", first)
        labels = re.findall(r"\\label\{(.*?)\}", text)
        self.assertEqual(len(set(labels)), text.count("\\caption{"))

    def test_by_device_draws_every_card_and_the_default_at_most_six_lines(self):
        cards = [
            line["device"]["id"]
            for line in program("run --json --memory 1MiB --device model:all").lines()
        ]
        self.assertGreater(len(cards), 30)
        for words in self.figures(study(), "--device", "model:all").values():
            self.assertLessEqual(len(re.findall(r"\((measured|modelled)\)", words)), 6)
        drawn = self.figures(LINES, "--only=scheme=scrypt", "--device=model:all", "--by=device")
        words = " ".join(text for name, text in drawn.items() if name.startswith("front-scrypt"))
        self.assertEqual(sorted(re.findall(r"model:\S+", words)), sorted(cards))

    def test_only_keeps_what_is_named(self):
        lines = [*study(), model(4, 10)]

        def kept(only, column):
            return {row[column] for row in self.rows(lines, "--only", only)}

        self.assertEqual(kept("scheme=scrypt", "scheme"), {"scrypt"})
        self.assertEqual(kept("tcost=2", "tcost"), {"2", ""})
        self.assertEqual(kept("memory=1MiB,4MiB,scheme=scrypt", "mcost"), {"1024", "4096"})
        self.assertEqual(kept("device=model:x", "device"), {"cpu", "model:x"})
        for only, cause in {
            "tcost=3": "1 and 2",
            "colour=red": "parameter",
            "scrypt": "KEY=",
        }.items():
            self.assertIn(
                cause, self.exits(2, program("report", self.file(lines), "--only", only)).err
            )

    def test_a_spread_is_drawn(self):
        def strokes(spread):
            sampling = {"rate": {"spread": spread}}
            self.figures([defender(mib, 100 / mib, sampling=sampling) for mib in (1, 2, 4)])
            return (self.folder / "figures/rate-argon2id.svg").read_text().count(" L")

        self.assertGreaterEqual(strokes(0.1) - strokes(0), 3 * 2)

    def test_each_scheme_has_its_heat_map_though_sizes_are_rounded_apart(self):
        lines = [
            model(m, 1e4 / m / t, tcost=t, scheme=s)
            for s in ("lyra2", "argon2id")
            for m in (4, 8, 16)
            for t in (1, 2)
        ]
        for line in lines:
            line["params"]["mcost"] -= line["params"]["tcost"] * (line["scheme"] == "lyra2")
        self.assertLessEqual(
            {"heat-attacker", "heat-attacker-argon2id"}, self.figures(lines).keys()
        )
        sparse = [
            record(2**t, 10, tcost=t) | {k: lines[0][k] for k in ("role", "source", "device")}
            for t in (1, 2, 3)
        ]
        self.assertIn("A heat map needs", self.written(sparse, "page.html"))

    def test_the_conclusion_keeps_to_one_card(self):
        sweep = sorted(SOURCE.glob("results/sweep/*.jsonl"))
        for flags in ([], ["--gpu-price=rtx4090=0.40/h", "--gpu-price=h100=2.50/h"]):
            conclusion = self.exits(0, program("report", *sweep, *flags)).out.split("== ")[0]
            self.assertEqual(len(set(re.findall("h100|4090", conclusion.lower()))), 1, conclusion)
            self.assertIn("an hour", conclusion)
