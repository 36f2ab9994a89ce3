"""What a report makes of records: the join, the bounds, the prices and the words."""

from made_up import ReportTest, advice, defender, failed, gpu, model, record, study
from program import SOURCE, program

LATER = "2026-01-03T00:00:00Z"


class Join(ReportTest):
    def test_files_of_two_machines_meet_by_parameter_set(self) -> None:
        other = self.file([gpu(64, 300), gpu(16, 2000), gpu(4, 9)], "gpu.jsonl")
        rows = self.attacks([defender(16, 100), defender(64, 20)], other)
        self.assertEqual([row["advantage"] for row in rows], ["", "20", "15"])
        self.assertEqual([row["defender_cores"] for row in rows], ["", "80", "60"])

    def test_the_latest_repeat_stands_wherever_it_lies(self) -> None:
        lines = [gpu(16, 7, date=LATER), gpu(16, 5)]
        for order in (lines, lines[::-1]):
            self.assertEqual([row["hashes_per_second"] for row in self.rows(order)], ["7"])
        self.assertIn("1 record gave way to a later measurement", self.words(lines))

    def test_dates_are_compared_as_instants(self) -> None:
        lines = [gpu(16, 5, date="2026-01-03T08:00:00+09:00"), gpu(16, 7, date=LATER)]
        for order in (lines, lines[::-1]):
            self.assertEqual([row["hashes_per_second"] for row in self.rows(order)], ["7"])

    def test_a_result_replaces_an_error_and_no_error_a_result(self) -> None:
        mended = [failed(gpu(16, 1), "error", "lost"), gpu(16, 5, date=LATER)]
        self.assertIn("of an error gave way to a later result", self.words(mended))
        broken = [gpu(16, 5), failed(gpu(16, 1), "error", "lost", date=LATER)]
        self.assertIn("came after a result for the same point", self.words(broken))
        for lines in (mended, broken):
            self.assertEqual([row["status"] for row in self.rows(lines)], ["ok"])

    def test_a_later_wrong_hash_takes_the_rate_away(self) -> None:
        rows = self.rows([gpu(16, 5), failed(gpu(16, 1), "mismatch", "slot 3", date=LATER)])
        self.assertEqual([(r["status"], r["hashes_per_second"]) for r in rows], [("mismatch", "")])

    def test_hosts_and_imposed_options_stay_apart(self) -> None:
        text = self.words([gpu(16, 5, "a"), gpu(16, 6, "b"), gpu(16, 7, "b", options={"batch": 8})])
        for row in ("cuda:0@a measured GPU ≥ 5", "cuda:0@b measured GPU ≥ 6", "@b (batch 8)"):
            self.assertIn(row, text)

    def test_the_shards_of_a_sweep_make_one_curve(self) -> None:
        lines = [gpu(16, 400, "a", shard="1/2"), gpu(64, 5, "b", shard="2/2")]
        text = self.words([*lines, defender(16, 100), defender(64, 20)])
        self.assertIn("Shards ran on a and b", text)
        self.assertIn("parity with the defender near 32 MiB", text)

    def test_failures_are_shown_with_their_reasons(self) -> None:
        lines = [
            failed(gpu(1, 1), "mismatch", "slot 3 differs"),
            failed(gpu(2, 1), "infeasible", "no room"),
            failed(defender(4, 1), "error", "it crashed\nlong log"),
        ]
        text = self.words(lines)
        for words in ("mismatch: slot 3 differs", "infeasible: no room", "error: it crashed"):
            self.assertIn(words, text)
        self.assertIn("A wrong hash ended 1 record of cuda:0", self.report(lines).err)


class Defenders(ReportTest):
    LINES = [defender(16, 100, "a", "Xeon Gold"), defender(16, 50, "b", "Ryzen"), gpu(16, 1000)]

    def test_chosen_by_host_name_or_label(self) -> None:
        for choice, advantage in (("a", "10"), ("b", "20"), ("ryzen", "20"), ("cpu@b", "20")):
            self.assertEqual(
                self.attacks(self.LINES, "--defender", choice)[0]["advantage"], advantage
            )

    def test_a_default_among_several_is_told(self) -> None:
        self.assertIn("Advantages are against cpu@a, one of 2 defenders", self.words(self.LINES))
        self.assertNotIn("one of 2", self.words(self.LINES, "--defender", "a"))

    def test_an_unknown_or_ambiguous_choice_lists_the_others(self) -> None:
        for choice in ("nobody", "cpu"):
            result = self.exits(2, program("report", self.file(self.LINES), "--defender", choice))
            self.assertIn("'cpu@a' (Xeon Gold on a) and 'cpu@b' (Ryzen on b)", result.err)

    def test_only_the_same_processor_stands_in(self) -> None:
        lines = [defender(1, 9, "a"), defender(2, 9, "a"), gpu(4, 90), gpu(8, 90)]
        lines += [defender(4, 9, "twin"), defender(8, 9, "other", "Ryzen")]
        self.assertEqual([row["advantage"] for row in self.attacks(lines)], ["10", ""])


class Words(ReportTest):
    def test_measured_is_a_lower_bound_and_modelled_an_upper_one(self) -> None:
        text = self.words([defender(16, 100), gpu(16, 1000), model(16, 5000)])
        self.assertIn("cuda:0 measured GPU ≥ 1,000 ≤ 2,000 ≥ 10× ≥ 40", text)
        self.assertIn("model:x modelled GPU ≤ 5,000 - ≤ 50× ≤ 200", text)
        self.assertIn("0.64 MiB·s", text)
        self.assertNotIn("No GPU was measured", text)

    def test_opencl_on_a_cpu_is_no_gpu(self) -> None:
        device = {"id": "opencl:0", "name": "pocl", "kind": "cpu", "api": "opencl"}
        lines = [defender(mib, 100) for mib in (1, 2)]
        lines += [record(mib, 150 / mib, role="attacker", device=device) for mib in (1, 2)]
        text = self.words(lines, "--gpu-price", "1/h")
        self.assertIn("opencl:0 measured CPU", text)
        self.assertIn("No GPU was measured", text)
        for words in ("measured GPU", "parity", "$"):
            self.assertNotIn(words, text)

    def test_parity_says_what_it_was_found_from(self) -> None:
        text = self.words(study())
        self.assertIn("argon2id cuda:0 measured near 32 MiB", text)
        self.assertIn("argon2id cuda:0 modelled near 64 MiB", text)
        lines = [defender(16, 100), defender(64, 20), model(16, 400), model(64, 5)]
        self.assertIn("the modelled ceiling of model:x falls to parity", self.words(lines))

    def test_unlike_builds_and_a_busy_host_are_warned_of(self) -> None:
        self.assertEqual(self.report([defender(16, 100), gpu(16, 9)]).err, "")
        busy = defender(16, 100, flags=["busy-host"], warnings=["others ran"])
        result = self.report([busy, gpu(16, 9, commit="bbbb")])
        for text in (result.err, " ".join(result.out.split())):
            self.assertIn("0.1.0 (aaaa) and 0.1.0 (bbbb)", text)
            self.assertIn("The host was busy during 1 record of cpu", text)

    def test_it_leads_with_the_latest_recommendation(self) -> None:
        lines = [
            defender(4, 400, **advice(True, "old")),
            defender(64, 20, **advice(True, "new"), date=LATER),
            defender(16, 100, **advice(False, "new"), date=LATER),
            *(defender(mib, 1, "node", "Epyc") for mib in (4, 16, 64, 256)),
            *(gpu(mib, 6400 / mib) for mib in (4, 16, 64, 256)),
        ]
        lead = " ".join(self.report(lines).out.split("\n\n")[1].split())
        self.assertRegex(lead, "250 ms.*256 MiB a login.*: argon2id at 64 MiB")
        self.assertIn("On cpu@server, one login takes 200 ms", lead)
        marked = [
            row["memory_bytes"] for row in self.attacks(lines) if row["recommended"] == "true"
        ]
        self.assertEqual(marked, [str(64 << 20)])
        self.assertIn("★ argon2id 64 MiB", self.words(lines))

    def test_imported_figures_keep_their_source(self) -> None:
        table = self.folder / "theirs.csv"
        table.write_text(
            "scheme,memory,device,rate,source\nargon2id,16MiB,RTX 1,700,A forum post\n"
        )
        text = self.words([defender(16, 100)], table)
        self.assertIn("RTX 1 imported GPU ≥ 700 ≥ 7×", text)
        self.assertIn("An imported figure (A forum post)", text)
        self.assertIn("No GPU was measured", text)
        row = self.attacks([defender(16, 100)], table)[0]
        self.assertEqual((row["source"], row["imported_from"]), ("imported", "A forum post"))


class Prices(ReportTest):
    LINES = [defender(16, 100), gpu(16, 1024), model(16, 4096)]

    def test_no_price_no_dollars(self) -> None:
        for name in ("out.html", "out.md", "out.csv"):
            self.assertNotRegex(self.written(self.LINES, name), r"\$|dollar")

    def test_the_sums(self) -> None:
        row = self.attacks(self.LINES, "--gpu-price", "3.60/h")[0]
        self.assertAlmostEqual(float(row["guesses_per_dollar"]), 1_024_000)
        for exponent in (30, 40, 50, 60):
            seconds = 2 ** (exponent - 10)
            self.assertEqual(float(row[f"seconds_2^{exponent}"]), seconds)
            self.assertAlmostEqual(float(row[f"dollars_2^{exponent}"]) / seconds, 0.001)

    def test_the_bounds_turn_round_for_time_and_cost(self) -> None:
        text = self.words(self.LINES, "--gpu-price", "3.60/h")
        self.assertIn("cuda:0 measured ≥ 1.02 million ≤ $1,050 ≤ $1.07M ≤ $1.1bn ≤ $1.13tn", text)
        self.assertIn("model:x modelled ≤ 4.1 million ≥ $262", text)
        self.assertIn("cuda:0 measured ≤ 12.1 days ≤ 34 years", text)

    def test_a_bad_price_is_refused(self) -> None:
        for price in ("2.50", "0/h", "-1/h", "2,50/h", "nan/h", "inf/h", "1e3/h", "2/day", ""):
            result = self.exits(2, program("report", self.file(self.LINES), f"--gpu-price={price}"))
            self.assertIn("such as 2.50/h", result.err)


class Processors(ReportTest):
    def test_two_of_one_name_on_hosts_of_one_name_are_kept_apart(self):
        def on(family, rate):
            line = defender(1, rate, cpu="AMD EPYC")
            return line | {"host": line["host"] | {"cpu_family": family, "cpu_model": "1"}}

        lines = [on("25", 100), on("26", 200)]
        self.assertEqual([float(r["hashes_per_second"]) for r in self.rows(lines)], [100, 200])
        self.assertIn("cpu (family 26, model 1)", self.words(lines))


class Budgets(ReportTest):
    def test_the_conclusion_gives_every_limit(self):
        said = advice(True)
        said["advice"]["budget"] |= {"attacker_below": 1000, "least_memory_bytes": 1 << 20}
        words = self.words([defender(1, 100) | said])
        self.assertIn("under 1,000 guesses a second, at least 1 MiB", words)
        said["advice"]["load"] = {"hash_seconds": 0.01}
        page = self.written([defender(1, 100) | said], "out.md")
        self.assertIn("--memory 256MiB --min-memory 1MiB --attacker-below 1000/s", page)


class Imports(ReportTest):
    def test_a_long_preamble_and_a_time_after_a_rate_are_read(self):
        for name in ("hashcat-long-preamble.txt", "rate-with-time.csv"):
            text = self.exits(0, program("report", SOURCE / "tests/input/samples" / name)).out
            self.assertIn("≥ 1,600", text)
