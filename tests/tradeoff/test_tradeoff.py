"""`tradeoff`, as a user runs it."""

import json

from program import Json, ProgramTest, program

INPUT = "--password secret --salt pepper"


class Tradeoff(ProgramTest):
    def records(self, words: str) -> list[Json]:
        return self.exits(0, program(f"tradeoff {words} --json")).lines()

    def hash(self, params: str) -> str:
        return self.exits(0, program(f"hash {params} {INPUT}")).out.strip()

    def test_keeping_everything_costs_one(self) -> None:
        schemes = "lyra2,argon2id,argon2i,argon2d,scrypt,tigerphs"
        records = self.records(f"--scheme {schemes} --memory 512KiB --threads 1,2 --keep 1")
        self.assertEqual(len(records), 12)
        for record in records:
            for key in ("keep", "computation_penalty", "depth_penalty", "memory_time"):
                self.assertEqual(record[key], 1, record)
            self.assertFalse(record["against"][0]["pays"])

    def test_scrypt_at_a_quarter(self) -> None:
        params = "--scheme scrypt --mcost 4096"
        (simulated,) = self.records(f"{params} --keep 1/4")
        (executed,) = self.records(f"{params} --keep 1/4 --execute {INPUT}")
        for record in (simulated, executed):
            self.assertAlmostEqual(record["computation_penalty"], 1.75, delta=0.035)
            self.assertAlmostEqual(record["memory_time"], 0.4375, delta=0.009)
        self.assertEqual((simulated["source"], executed["source"]), ("modelled", "measured"))
        self.assertNotIn("hash_hex", simulated)
        self.assertGreater(simulated["spread"], 0)
        self.assertEqual(executed["hash_hex"], self.hash(params))
        self.assertLessEqual(executed["peak_bytes"], 2**20)

    def test_executed_lyra2(self) -> None:
        params = "--mcost 64 --columns 256 --tcost 1"
        records = self.records(f"{params} --keep 7/8,3/4 --execute {INPUT}")
        self.assertEqual([record["keep"] for record in records], [0.875, 0.75])
        for record in records:
            self.assertEqual(record["hash_hex"], self.hash(params))
            self.assertLessEqual(record["peak_bytes"], record["keep"] * record["memory_bytes"])
            self.assertEqual(record["executed_steps"], record["simulated_steps"])
            self.assertEqual(record["executed_steps"], record["computation_penalty"] * 128)
            self.assertEqual(len(record["tried"]), 5)
            self.assertFalse(record["against"][0]["pays"])

    def test_a_stopped_run_is_no_lower_bound_and_gives_no_verdict(self) -> None:
        words = "--mcost 512 --columns 8 --keep 1/4 --max-work 20480 --execute"
        (record,) = self.records(f"{words} --strategy ranking")
        self.assertEqual((record["computation_penalty"], record["more_than"]), (20, True))
        self.assertEqual((record["depth_penalty"], record["against"]), (None, []))
        self.assertEqual(record["source"], "modelled")
        table = self.exits(0, program(f"tradeoff {words}")).out
        for text in ("none within", "not a lower", "not executed", "% of the way through"):
            self.assertIn(text, " ".join(table.split()))

    def test_lyra2_runs_backwards(self) -> None:
        dear, cheap = self.records("--mcost 256 --sponge blamka,blake2b --keep 7/8 --inputs 1")
        for record in (dear, cheap):
            self.assertEqual(record["strategy"], "least-harm")
            self.assertLess(record["computation_penalty"], 6)
            self.assertGreater(record["work_penalty"], record["computation_penalty"])
        self.assertGreater(dear["work_penalty"], 1.5 * dear["computation_penalty"])
        self.assertLess(cheap["work_penalty"], 1.3 * cheap["computation_penalty"])

    def test_less_memory_never_costs_less(self) -> None:
        # Neighbouring shares, whose own attacks differ by luck, and some that none reaches.
        shares = "0.9,0.89,1/4,0.88,0.87,0.86,0.85,1/8"
        records = self.records(f"--mcost 96 --keep {shares} --inputs 1 --max-work 300000")
        self.assertEqual(records[2]["keep"], 0.25)
        records.sort(key=lambda record: -record["keep"])
        penalties = [record["computation_penalty"] for record in records]
        self.assertEqual(penalties, sorted(penalties))
        self.assertEqual([record["more_than"] for record in records], [False] * 6 + [True] * 2)
        self.assertIn("this is the attack on", " ".join(each["reason"] or "" for each in records))
        for record in records[:6]:
            self.assertLessEqual(record["attack_bytes"], record["keep"] * record["memory_bytes"])

    def test_a_huge_hash_is_extrapolated_and_says_so(self) -> None:
        path = self.folder / "tradeoffs.jsonl"
        params = f"--mcost {2**30} --columns 64"
        whole, record = self.records(f"{params} --keep 1,13/16 -o {path}")
        self.assertEqual((whole["computation_penalty"], whole["extrapolated_from"]), (1, []))
        self.assertEqual((record["params"]["mcost"], record["honest_steps"]), (2**30, 2**31))
        half, top = record["extrapolated_from"][-2:]
        self.assertEqual(top["mcost"], 2 * half["mcost"])
        (small,) = self.records(f"--mcost {top['mcost']} --columns 64 --keep 13/16 --inputs 1")
        self.assertEqual(small["extrapolated_from"], [])
        self.assertEqual(record["computation_penalty"], small["computation_penalty"])
        self.assertLessEqual(record["attack_bytes"], record["keep"] * record["memory_bytes"])
        self.assertIn("extrapolated", self.exits(0, program("report", path)).out)

    def test_too_small_a_share_names_the_least(self) -> None:
        params = "--scheme scrypt --mcost 64"
        (record,) = self.records(f"{params} --keep 1/64")
        self.assertEqual((record["status"], record["least_keep"]), ("infeasible", 1 / 32))
        self.assertIsNone(record["computation_penalty"])
        self.assertIn("1/32", record["reason"])
        (least,) = self.records(f"{params} --keep 1/32 --execute {INPUT}")
        self.assertEqual(least["hash_hex"], self.hash(params))

    def test_the_least_share_is_that_of_the_real_size(self) -> None:
        (record,) = self.records("--scheme argon2d --memory 32MiB --keep 1/100000")
        self.assertEqual((record["status"], record["least_keep"]), ("infeasible", 2 / 32768))

    def test_a_hash_with_no_smaller_form_is_simulated_as_it_is(self) -> None:
        (record,) = self.records(
            "--scheme tigerphs --mcost 17 --start-mcost 16 --keep 1/2 --inputs 1"
        )
        self.assertEqual((record["status"], record["extrapolated_from"]), ("ok", []))

    def test_a_huge_hash_is_refused_at_once(self) -> None:
        for params in ("--scheme scrypt --memory 1TiB", "--scheme tigerphs --mcost 10 --tcost 30"):
            (record,) = self.records(f"{params} --keep 1/2")
            self.assertEqual(record["status"], "infeasible")
            self.assertIn("smaller hash", record["reason"])

    def test_pebbling_is_no_dearer_than_published(self) -> None:
        for graph, keep, published in (("catena-3", "1/8", 10), ("catena-2", "1/6", 2.6)):
            (record,) = self.records(f"--graph {graph} --keep {keep}")
            self.assertFalse(record["more_than"])
            self.assertTrue(2 < record["computation_penalty"] <= published, record)
            self.assertNotIn("scheme", record)

    def test_lyra2_v1_is_attacked_with_its_wandering_rows_and_no_attack_pays(self) -> None:
        words = "tradeoff --json --preset lyra2z330 --keep 3/4"
        [line] = self.exits(0, program(words)).lines()
        self.assertEqual((line["honest_steps"], line["against"][0]["pays"]), (330 + 181, False))

    def test_requests_in_tigerphs_second_loop(self) -> None:
        # With every second node kept, a missing one needs one more half of the time.
        half, quarter = self.records("--graph distance-cubed-requests --nodes 4096 --keep 1/2,1/4")
        self.assertAlmostEqual(half["computation_penalty"], 2, delta=0.3)
        self.assertGreater(quarter["computation_penalty"], 20)

    def test_a_record_repeats_and_is_read_back(self) -> None:
        path = self.folder / "tradeoffs.jsonl"
        words = "--scheme argon2d --mcost 256 --keep 1/2"
        first, again, other = (
            self.records(f"{words} --seed {seed} -o {path}")[0]["steps"] for seed in (5, 5, 6)
        )
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)
        self.records(f"--graph catena-2 --nodes 48 --keep 1/2,1/48 -o {path}")
        self.assertIn("argon2d", self.exits(0, program("report", path)).out)

    def test_a_report_doubts_figures_from_before_the_best_strategy(self) -> None:
        path = self.folder / "tradeoffs.jsonl"
        (record,) = self.records(f"--scheme argon2d --mcost 256 --keep 1/2 -o {path}")
        self.assertNotIn("too high", " ".join(self.exits(0, program("report", path)).out.split()))
        path.write_text(json.dumps({**record, "work_penalty": None, "tried": []}) + "\n")
        self.assertIn("too high", " ".join(self.exits(0, program("report", path)).out.split()))

    def test_the_ceiling_covers_what_is_found(self) -> None:
        cases = (
            ("--scheme argon2d,argon2id --mcost 1024", "7/8,1/2,1/3", True),
            ("--scheme argon2d,argon2id --mcost 1024 --threads 4", "1/2", True),
            ("--scheme tigerphs --memory 8MiB", "2/3,1/2,1/4,1/6", True),
            ("--scheme tigerphs --memory 4MiB --tcost 3", "1/2,1/4,1/7", True),
            ("--scheme scrypt --mcost 2048", "2/3,1/2,1/3,1/8,1/20", True),
            ("--scheme argon2i --mcost 1024", "1/4,1/6", True),
            ("--scheme argon2i --mcost 512 --tcost 2", "3/4", True),
            ("--scheme argon2i --mcost 512 --tcost 4 --argon2-version 16", "1/3", True),
            ("--scheme argon2d --mcost 512 --tcost 2 --argon2-version 16", "15/16", False),
            ("--scheme argon2id --mcost 512 --tcost 2 --max-work 20000", "15/16", False),
            ("--scheme yescrypt --mcost 128 --blocks 128 --threads 2", "15/16,3/4", False),
            ("--mcost 128 --sponge blake2b --threads 4 --max-work 200000", "15/16,3/4", False),
        )
        # The first is short of memory, and the second is a whole card.
        cards = self.folder / "cards.json"
        cards.write_text(
            '{"id": "small", "memory_gib": 0.01, "bandwidth_gb_per_second": 3000,'
            ' "compute_units": 100, "clock_mhz": 2000, "cache_mib": 4, "shared_kib": 64}'
        )
        for params, shares, pays in cases:
            against = f"--cards {cards} --against model:small --against model:h100"
            records = self.records(f"{params} --keep {shares} {against}")
            run = f"run {params.split(' --max-work')[0]} {against.replace('against', 'device')}"
            ceilings = {
                (record["scheme"], record["device"]["id"]): record
                for record in self.exits(0, program(f"{run} --json")).lines()
            }
            found = [(record, card) for record in records for card in record["against"]]
            self.assertEqual(any(card["pays"] for _, card in found), pays, params)
            for record, card in found:
                with self.subTest(params=params, keep=record["keep"], card=card["device"]):
                    ceiling = ceilings[record["scheme"], card["device"]]
                    # Three inputs are a sample, and the ceiling is for the mean.
                    limit = 1.02 * ceiling["ceiling_hashes_per_second"]
                    self.assertLessEqual(card["ceiling_hashes_per_second"], limit)
                    if card["pays"] or not pays:
                        self.assertEqual(ceiling["ceiling"]["kept_share"] < 1, pays)

    def test_bad_usage(self) -> None:
        for words, cause in (
            ("--mcost 64 --keep 0", "--keep 0: .*above 0"),
            ("--mcost 64 --keep 1/2,5/4", "--keep 5/4"),
            ("--mcost 64 --password x --salt y", "needs --execute"),
            ("--mcost 64 --execute --password x", "--salt"),
            ("--mcost 64 --threads 2 --execute", "with one lane"),
            ("--scheme argon2id --mcost 64 --execute", "--execute .*lyra2 or scrypt"),
            ("--scheme pbkdf2-sha256", "no memory cost"),
            ("--scheme lyra2,bcrypt --mcost 64", "--scheme bcrypt: .*memory cost"),
            ("--mcost 64 --strategy luck", "every-kth"),
            ("--scheme scrypt --mcost 64 --strategy least-harm", "whole hashes of lyra2"),
            ("--mcost 64 --against cpu", "must be model:CARD"),
            ("--mcost 64 --against model:none", "h100"),
            ("--mcost 64 --nodes 64", "--nodes"),
            ("--graph web", "catena-3"),
            ("--graph catena-3 --nodes 1000", "try 512"),
            ("--graph catena-3 --mcost 64", "give --nodes"),
            ("--graph catena-3 --execute", "no --graph"),
            ("--graph lyra2-setup --scheme scrypt --mcost 64", "Lyra2's parameters"),
            ("--graph lyra2-idealised --mcost 63", "even --mcost"),
        ):
            with self.subTest(words):
                result = self.exits(2, program(f"tradeoff {words}"))
                self.assertEqual((result.out, result.err.count("\n")), ("", 1))
                self.assertRegex(result.err, cause)
