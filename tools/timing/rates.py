"""From a kernel's cycles to hashes a second on an H100."""

import math
from itertools import pairwise
from typing import Any

from .figures import Figures, Kernel
from .others import PBKDF2

# Of the rated bandwidth. The best published Argon2 rates reach 86% and 91% on other cards.
BANDWIDTH_SHARE = 0.85
# A guess at a tick's launches, and at the one-thread kernels that start and end hashes in it.
TICK_SECONDS = {
    "lyra2": 30e-6,
    "argon2id": 300e-6,
    "scrypt": 300e-6,
    "bcrypt": 100e-6,
    "yescrypt": 1e-3,
    **dict.fromkeys(PBKDF2, 300e-6),
}


def expected_most(mean: float, draws: int) -> float:
    """Of so many Poisson counts."""
    total, term, at_most = 0.0, math.exp(-mean), 0.0
    for count in range(1, 200):
        at_most += term
        total += 1 - min(at_most, 1) ** draws
        term *= mean / count
    return total


def chain_rate(kernel: Kernel, figures: Figures) -> float:
    """Every tick lasts as long as its slowest hash."""
    ticks = list(pairwise(kernel["unit_at"]))
    longest = max(figures.cycles_between(first, last) for first, last in ticks)
    if figures.fills_scheduler:
        longest *= math.ceil(kernel["warps_in_unit"] / 4)
    late_units = ticks[-1][1] - max(ticks[-1][0], figures.phases[0][0])
    chains_in_warp = kernel["chains_in_warp"]
    slow = expected_most(
        figures.slow_share * late_units * chains_in_warp, kernel["batch"] // chains_in_warp
    )
    tick = (longest + slow * figures.slow_cycles) / kernel["clock_hertz"]
    return float(kernel["batch"] / len(ticks) / (tick + TICK_SECONDS[kernel["scheme"]]))


def rate(kernel: Kernel, figures: Figures) -> dict[str, Any]:
    """The least is with no read found in the cache, and the most with every re-read found."""
    chain = chain_rate(kernel, figures)
    bandwidth = BANDWIDTH_SHARE * kernel["bytes_per_second"]
    uncached, cached = (
        bandwidth / max(kernel[key], 1) for key in ("traffic_bytes", "least_traffic_bytes")
    )
    held_by = "the chain, with the memory full" if kernel["fills_memory"] else "on-chip places"
    if figures.fills_scheduler:
        held_by = "instructions"
    if uncached < chain:
        held_by = "traffic" if cached < chain else f"traffic, then {held_by}"
    return {
        "least_hashes_per_second": round(min(chain, uncached), 2),
        "most_hashes_per_second": round(min(chain, cached), 2),
        "held_by": held_by,
    }
