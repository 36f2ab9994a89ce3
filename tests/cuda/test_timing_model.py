"""The timing model on made-up machine code, whose cycles can be counted by hand."""

import json
import runpy
import sys
import tempfile
import unittest
from pathlib import Path

TOOLS = Path(__file__).resolve().parents[2] / "tools"
sys.path.insert(0, str(TOOLS))

from timing import rates  # noqa: E402
from timing.code import parse  # noqa: E402
from timing.figures import Figures  # noqa: E402
from timing.loops import Graph  # noqa: E402
from timing.warp import ASSUMED, cycles  # noqa: E402

BRANCH = 5 + ASSUMED["taken_branch"]


def op(text, stall=1, writes=7, awaits=None):
    wait_mask = 0 if awaits is None else 1 << awaits
    return text, stall | 16 | writes << 5 | 7 << 8 | wait_mask << 11


def branch(label):
    return op(f"@P0 BRA `(.L_{label})", 5)


def graph_of(*parts):
    """Writes labels and instructions as nvdisasm does."""
    listing, address = "", 0
    for part in (*parts, op("EXIT")):
        if isinstance(part, str):
            listing += f".L_{part}:\n"
            continue
        listing += f"  /*{address:04x}*/  {part[0]} ;  /* 0x0 */\n  /* 0x{part[1] << 41:016x} */\n"
        address += 16
    return Graph(parse(listing))


def loop_cycles(*body, **options):
    graph = graph_of("top", *body, branch("top"))
    return cycles(graph.path(graph.loops[0]), **options)


class Cycles(unittest.TestCase):
    def test_stall_counts_add_up(self):
        self.assertEqual(loop_cycles(op("IADD3 R0", 4), op("LOP3 R0", 6)), 10 + BRANCH)

    def test_a_pipe_takes_an_instruction_every_other_cycle(self):
        self.assertEqual(loop_cycles(*[op("IADD3 R0")] * 8), 15 + BRANCH)
        self.assertEqual(loop_cycles(*[op("IADD3 R0"), op("IMAD R1")] * 4), 8 + BRANCH)

    def test_only_an_instruction_that_awaits_a_read_waits_for_it(self):
        for read, latency in (("SHFL.IDX", "shuffle"), ("LDS", "shared"), ("LDG.E", "global")):
            start = op(f"{read} R0", writes=2)
            waiting = loop_cycles(start, op("IADD3 R0", awaits=2))
            self.assertEqual(waiting, ASSUMED[latency] + 1 + BRANCH)
            self.assertEqual(loop_cycles(start, op("IADD3 R0", awaits=3)), 2 + BRANCH)

    def test_the_longer_way_is_taken(self):
        found = loop_cycles(branch("on"), op("IADD3 R0", 9), "on", op("IMAD R0", 3))
        self.assertEqual(found, 5 + 9 + 3 + BRANCH)

    def test_an_inner_loop_runs_as_often_as_it_is_told(self):
        graph = graph_of("out", op("NOP", 2), "in", op("IMAD R0", 9), branch("in"), branch("out"))
        outer, inner = graph.loops
        self.assertEqual(cycles(graph.path(outer, {inner: 4})), 2 + 4 * 9 + 5 + 4 * BRANCH)


class Rates(unittest.TestCase):
    FIGURES = Figures(loops={}, phases=[(10, 1e8), (20, 3e8)])
    KERNEL = {
        "scheme": "lyra2",
        "batch": 8,
        "chains_in_warp": 1,
        "clock_hertz": 1e9,
        "unit_at": [0, 20],
        "fills_memory": True,
        "bytes_per_second": 1e9,
        "traffic_bytes": 1,
        "least_traffic_bytes": 1,
    }

    def ends(self, **changes):
        rate = rates.rate(self.KERNEL | changes, self.FIGURES)
        return rate["least_hashes_per_second"], rate["most_hashes_per_second"]

    def test_a_tick_lasts_as_long_as_its_slowest_hash(self):
        self.assertEqual(self.ends(), (2, 2))
        self.assertEqual(self.ends(unit_at=[0, 10, 20]), (1.33, 1.33))

    def test_warps_that_fill_a_scheduler_take_turns(self):
        busy = Figures(loops={}, phases=self.FIGURES.phases, fills_scheduler=True)
        rate = rates.rate(self.KERNEL | {"warps_in_unit": 16}, busy)
        self.assertEqual((rate["most_hashes_per_second"], rate["held_by"]), (0.5, "instructions"))

    def test_traffic_bounds_the_rate(self):
        self.assertEqual(self.ends(traffic_bytes=1.7e9), (0.5, 2))


class Baseline(unittest.TestCase):
    def test_a_change_of_five_percent_is_a_fault(self):
        changes = runpy.run_path(str(TOOLS / "sass-report"))["changes"]
        line = {"scheme": "s", "kernel": "k", "nvrtc": "13.0", "setup_cycles": 200, "rates": []}
        with tempfile.TemporaryDirectory() as folder:
            baseline = Path(folder, "before.jsonl")
            baseline.write_text(json.dumps(line))
            self.assertEqual(list(changes([line | {"setup_cycles": 209}], baseline)), [])
            self.assertEqual(
                list(changes([line | {"setup_cycles": 210}], baseline)),
                ["s k, setup: 210 cycles, where before.jsonl has 200"],
            )


if __name__ == "__main__":
    unittest.main()
