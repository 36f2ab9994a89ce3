"""`tradeoff --leak`, against shares that are derived here by hand."""

import math

from program import ProgramTest, program

BLOCKS = 8192


def argon2_live_share():
    """The most of a pass's n blocks that are held, if each goes after its last use.

    Block i refers to block i(1 - u²) for a uniform u, and so to j with the density
    1 / (2√(i(i - j))). Summed over i from t to n, that leaves j unused with the probability
    (√t + √(t - j)) / (√n + √(n - j)).
    """

    def held(t):
        unused = [(t**0.5 + (t - j) ** 0.5) / (10 + (100 - j) ** 0.5) for j in range(t)]
        return (t - sum(unused)) / 100

    return max(map(held, range(1, 100)))


class Leak(ProgramTest):
    def leak(self, kind, flags):
        (record,) = self.exits(0, program(f"tradeoff --json --leak {kind} {flags}")).lines()
        (card,) = record["against"]
        self.gain = card["ceiling_hashes_per_second"] / card["honest_ceiling_hashes_per_second"]
        # A part of the hash is no dearer than its share of the whole.
        self.assertGreaterEqual(self.gain, min(0.9 / record["work_share"], 50))
        return record["work_share"], record["memory_share"]

    def is_near(self, found, wanted, tolerance=0.01):
        for ours, derived in zip(found, wanted, strict=True):
            self.assertTrue(math.isclose(ours, derived, rel_tol=tolerance), (found, wanted))

    def test_scrypt(self):
        """Its first address follows N of its 2N mixes, each of which needs only the one before.

        Its first block is never overwritten. With p = 3, each memory can be begun by itself.
        """
        for p in (1, 3):
            flags = f"--scheme scrypt --mcost 1024 --threads {p}"
            self.is_near(self.leak("addresses", flags), (1025 / 2049 / p, 1 / 1024))
            self.is_near(self.leak("memory", flags), (1 / 2049 / p, 1 / 1024))

    def test_argon2i_has_no_such_address(self):
        self.assertEqual(self.leak("addresses", "--scheme argon2i --mcost 1024 --tcost 3"), (1, 1))
        self.assertAlmostEqual(self.gain, 1)

    def test_argon2id_has_its_first_after_half_a_pass(self):
        for t in (1, 3):
            work, memory = self.leak("addresses", f"--scheme argon2id --mcost {BLOCKS} --tcost {t}")
            self.is_near([work], [1 / (2 * t)])
            self.is_near([memory], [argon2_live_share() / 2], 0.06)

    def test_argon2_keeps_the_first_block_of_its_last_pass(self):
        """Each later pass reads every old block, so after two passes nothing could be dropped."""
        for scheme in ("argon2i", "argon2id"):
            flags = f"--scheme {scheme} --mcost {BLOCKS} --inputs 1 --tcost"
            self.is_near(self.leak("memory", f"{flags} 1"), (1 / BLOCKS, 1 / BLOCKS))
            self.is_near(self.leak("memory", f"{flags} 3"), (2 / 3, 1))

    def test_lyra2(self):
        """Its first address follows setup, which is R of its (T + 1)R steps.

        Setup's second half revisits each row of the first once, and no row of its own, so R/2 rows
        are held. Every row is thus written in that half; and wandering misses a row with the
        probability e^-2T, so one from its very start survives. Getting there holds R/4.
        """
        for t in (1, 2):
            flags = f"--mcost 4096 --columns 16 --tcost {t}"
            self.is_near(self.leak("addresses", flags), (1 / (t + 1), 1 / 2), 0.02)
            self.is_near(self.leak("memory", flags), (1 / (2 * (t + 1)), 1 / 4), 0.04)

    def test_every_scheme_is_counted_and_a_report_repeats_it(self):
        path = self.folder / "leaks.jsonl"
        table = self.exits(0, program("tradeoff --leak addresses --memory 1MiB -o", path)).out
        for scheme in ("lyra2 ", "argon2d", "tigerphs", "yescrypt"):
            self.assertIn(scheme, table)
        self.assertIn(table, self.exits(0, program("report", path)).out)
        self.assertIn("--leak", self.exits(2, program("tradeoff --leak memory --keep 1/2")).err)
