"""What a report sets beside a ceiling: published rates, rates above it, and today's figure."""

from made_up import ReportTest
from program import SOURCE, Json, program

ARGON2 = "--scheme argon2id --mcost 65536 --tcost 3"
WARNING = "above the modelled ceiling of its card"


class Ceilings(ReportTest):
    def model(self, more: str = "--device model:rtx4090") -> Json:
        return self.exits(0, program(f"run {ARGON2} {more} --json")).lines()[0]

    def imported(self, device: str, rate: int) -> str:
        path = self.folder / "rates.csv"
        path.write_text(
            f"scheme,parameters,device,rate,source\nargon2id,m=65536 t=3,{device},{rate},made up\n"
        )
        return str(path)

    def test_the_best_published_rate_stands_beside_the_ceiling(self) -> None:
        words = self.words([self.model()])
        self.assertIn("≥ 1,722 imported", words)
        self.assertRegex(words, "published rate.* 1,722, imported from hashcat")
        self.assertNotIn("today's", words)
        (row,) = self.attacks([self.model()])
        self.assertEqual(row["published_hashes_per_second"], "1722")
        self.assertIn("https://github.com/hashcat", row["published_source"])

    def test_an_imported_rate_above_its_cards_ceiling_is_warned_of(self) -> None:
        for device, rate, is_above in (
            ("NVIDIA GeForce RTX 4090", 16670, True),
            ("rtx4090", 16670, True),
            ("RTX 4090", 1667, False),
            ("RTX 4090 Laptop", 16670, False),
        ):
            with self.subTest(device=device, rate=rate):
                result = self.exits(0, program("report", self.imported(device, rate)))
                self.assertEqual(WARNING in result.err, is_above, result.err)
        rows = self.attacks([self.model()], self.imported("RTX 4090", 16670))
        self.assertEqual([row["flags"] for row in rows], ["", "above-ceiling"])

    def test_so_is_one_of_hashcats_and_one_on_a_users_card(self) -> None:
        text = (SOURCE / "tests/input/samples/hashcat.txt").read_text().replace("1600", "9600")
        result = self.exits(0, program("report /dev/stdin", stdin=text.encode()))
        self.assertIn(WARNING + ": 9,600 against", result.err)
        cards = self.folder / "cards.json"
        cards.write_text(
            '{"id": "mine", "name": "Acme X1", "memory_gib": 8, "bandwidth_gb_per_second": 500,'
            ' "compute_units": 20, "clock_mhz": 1500, "cache_mib": 4, "shared_kib": 64}'
        )
        model = self.model(f"--cards {cards} --device model:mine")
        self.assertIn(WARNING, self.report([model], self.imported("ACME X1", 5000)).err)

    def test_an_earlier_ceiling_is_kept_noted_and_modelled_again(self) -> None:
        today = self.model()
        old = today | {"commit": "06a2073", "date": "2026-01-01T00:00:00Z"}
        self.assertNotIn("today's", self.words([old]))
        old |= {"hashes_per_second": 1944, "ceiling_hashes_per_second": 1944}
        words = self.words([old])
        self.assertIn("could make at most 1,944", words)
        self.assertIn(f"today's is {today['hashes_per_second']:,.0f}", words)
        self.assertRegex(words, "1 record of another build.*ceiling is higher")

        path = self.file([old])
        self.exits(0, program(f"run --from {path} --device model:rtx4090 -o {path}"))
        after = " ".join(self.exits(0, program("report", path)).out.split())
        self.assertIn(f"could make at most {today['hashes_per_second']:,.0f}", after)
        self.assertNotIn("today's", after)
