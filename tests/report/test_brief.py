"""`report --brief`, on the answer that the walk-through shows."""

import json
import re

from made_up import ReportTest, study
from program import SOURCE, program

ANSWER = SOURCE / "results/tune/server.jsonl"
LINES = [json.loads(line) for line in ANSWER.read_text().splitlines()]
CARDS = r"(?:RTX|GTX|H100|Radeon)(?: A?\d+)?"


def stored():
    return program("check --json", SOURCE / "tests/input/samples/exports/users.csv").lines()


def flags_for(line):
    return [f"--scheme={line['scheme']}", *(f"--{k}={v}" for k, v in line["params"].items())]


def dollars(line, *flags):
    found = program("check --json", *flags_for(line), *flags).lines()[0]
    return found["cost"]["dollars_per_billion_guesses"]


def changed(edit):
    lines = json.loads(json.dumps(LINES))
    for line in lines:
        if "advice" in line:
            edit(line)
    return lines


TODAY = next(line for line in LINES if line.get("advice", {}).get("kind") == "current")
ADVICE = next(line for line in LINES if line.get("recommended") and line["scheme"] == "argon2id")


class Brief(ReportTest):
    def opening(self, lines, *flags):
        return " ".join(self.report(lines, "--brief", *flags).out.split("\n\n")[1].split())

    def test_its_first_sentence_decides_with_the_gain_and_the_price(self):
        for flags in ([], ["--gpu-price", "h100=0.01/h"]):
            opening = self.opening(LINES, *flags)
            pattern = (
                r"Move to Argon2id .* (\S+) times dearer, for (\S+) ms (more|less) login .* RAM"
            )
            gain, longer, _ = re.match(pattern, opening).groups()
            self.assertAlmostEqual(
                float(gain) * dollars(TODAY, *flags) / dollars(ADVICE, *flags), 1, delta=0.05
            )
            seconds = [line["advice"]["load"]["hash_seconds"] for line in (ADVICE, TODAY)]
            self.assertAlmostEqual(
                float(longer) / 1000 / abs(seconds[0] - seconds[1]), 1, delta=0.01
            )

    def test_it_says_keep_or_wait_where_that_is_the_answer(self):
        def keep(line):
            if line["advice"]["kind"] is None:
                line["params"], line["scheme"] = TODAY["params"], TODAY["scheme"]
                line["advice"]["load"] = TODAY["advice"]["load"]
            line["advice"]["records"] = 1

        self.assertRegex(self.opening(changed(keep)), "^Keep today's setting")
        self.assertRegex(
            self.opening([line for line in LINES if line is not TODAY]), "^Decide nothing"
        )
        refusal = (SOURCE / "results/tune/refusal.jsonl").read_text().splitlines()
        self.assertRegex(self.opening(map(json.loads, refusal)), "^Change nothing")

    def test_it_opens_with_what_is_stored_and_ends_with_how_to_migrate(self):
        text = self.words([*stored(), *LINES], "--brief")
        parts = [
            "Move to",
            "What is stored today",
            "md5crypt",
            "can afford",
            "next login",
            "Wrap",
            "Dormant",
        ]
        self.assertEqual(sorted(parts, key=text.index), parts)
        self.assertIn("do not meet the policy, 3 in all", text)
        self.assertIn("md5crypt", self.words(stored()))

    def test_it_has_one_card_and_no_jargon(self):
        text = self.words([*stored(), *LINES], "--brief")
        self.assertEqual(len(set(re.findall(CARDS, text))), 1)
        self.assertIn("rent on 2026-11-01", text)
        self.assertNotRegex(text, r"model:|lib:|worker:|[mt]cost|--\w|\w=|\de-\d")
        self.assertEqual(self.written(LINES, "brief.html", "--brief").count("<figure"), 1)

    def test_a_report_gives_tunes_own_verdict(self):
        told = " ".join(self.exits(0, program("tune --from", ANSWER)).out.split())
        verdict = told[told.index("Verdict: ") :].split(" The advice for django")[0]
        self.assertIn(verdict, self.words(LINES))

    def test_a_priced_card_is_added_to_the_rows(self):
        rows = self.attacks(LINES, "--gpu-price", "rtx4090=0.40/h")
        priced = [row for row in rows if row["device"] == "model:rtx4090"]
        self.assertEqual(2 * len(priced), len(rows))
        for row in priced:
            cost = 2**40 / float(row["hashes_per_second"]) / 3600 * 0.4
            self.assertAlmostEqual(float(row["dollars_2^40"]) / cost, 1)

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
