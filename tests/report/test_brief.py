"""`report --brief` and the prices of cards, on the answer that the guide shows."""

import json
import re

from made_up import ReportTest, study
from program import SOURCE, program

ANSWER = SOURCE / "results/tune/server.jsonl"
LINES = [json.loads(line) for line in ANSWER.read_text().splitlines()]
PRICES = ["--gpu-price", "h100=2.50/h", "--gpu-price", "rtx4090=0.40/h"]
CHOICES = [line for line in LINES if line.get("recommended")]


class Brief(ReportTest):
    def test_both_pages_give_tunes_own_verdict_and_times(self):
        told = " ".join(self.exits(0, program("tune --from", ANSWER)).out.split())
        verdict = told[told.index("Verdict: ") :]
        today = told[told.index("Today's setting") : told.index("Verdict: ")]
        times = re.search(r"median hash (\S+ ms) (\S+ ms)", told).groups()
        for flags in ([], ["--brief"], ["--brief", *PRICES]):
            text = self.words(LINES, *flags)
            for words in (verdict, today.strip(), *times):
                self.assertIn(words, text)
            self.assertNotIn("lowest", text)

    def test_it_has_one_figure_and_no_jargon(self):
        page = self.written(LINES, "brief.html", "--brief", *PRICES)
        self.assertEqual(page.count("<figure"), 1)
        self.assertNotRegex(self.words(LINES, "--brief", *PRICES), r"model:|lib:|[mt]cost|--\w|\w=")

    def test_the_least_cost_is_that_of_the_cheapest_priced_card(self):
        choice = CHOICES[0]
        costs = {}
        for row in self.attacks(LINES, *PRICES):
            if int(row["memory_bytes"]) == choice["memory_bytes"] and row["scheme"] == "lyra2":
                price = {"model:h100": 2.5, "model:rtx4090": 0.4}[row["device"]]
                costs[row["device"]] = 2**40 / float(row["hashes_per_second"]) / 3600 * price
                self.assertAlmostEqual(float(row["dollars_2^40"]) / costs[row["device"]], 1)
        self.assertLess(costs["model:rtx4090"], costs["model:h100"])

        text = self.words(LINES, "--brief", *PRICES)
        cells = re.findall(
            r"\$([\d,]+)", text[text.index("To try 2^40") : text.index("The guesses")]
        )
        shown = [float(cell.replace(",", "")) / costs["model:rtx4090"] for cell in cells]
        self.assertTrue(any(abs(ratio - 1) < 0.01 for ratio in shown), shown)
        self.assertIn("RTX 4090 at $0.40 an hour", text)
        self.assertRegex(
            self.words(LINES, *PRICES), r"RTX 4090 takes at least .* least of any priced"
        )

    def test_with_no_price_it_gives_times_alone(self):
        text = self.words(LINES, "--brief")
        self.assertNotIn("$", text)
        self.assertRegex(text, r"To try a million guesses at least")

    def test_what_cannot_be_done_is_refused_with_its_cause(self):
        for lines, flags, cause in [
            (study(), ["--brief"], "these files hold none"),
            (LINES, ["--brief", "-o", self.folder / "brief.csv"], "a brief is a page"),
            (LINES, ["--gpu-price", "rtx9999=1/h"], "the known cards are"),
            (LINES, ["--gpu-price", "h100=1/h", "--gpu-price", "model:H100=2/h"], "only one price"),
            (LINES, ["--gpu-price", "h100=1"], "such as 2.50/h"),
            (LINES, ["--gpu-price", "=1/h"], "such as 2.50/h"),
        ]:
            with self.subTest(cause):
                self.assertIn(cause, self.exits(2, program("report", self.file(lines), *flags)).err)
