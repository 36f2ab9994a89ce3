"""What the model finds in one kernel."""

from dataclasses import dataclass
from typing import Any

# A line of write_cubins: a kernel, its parameters, and the batch that the host gives it on an H100.
Kernel = dict[str, Any]


@dataclass(frozen=True)
class Figures:
    loops: dict[str, float]  # cycles a step in each hot loop, by its name
    phases: list[tuple[int, float]]  # the unit at which each ends, and a unit's cycles all told
    waits_for_memory: bool = False  # in Lyra2's wandering
    fills_scheduler: bool = False  # so that the warps on one must take turns
    slow_share: float = 0  # of the last phase's units, which take so many cycles more:
    slow_cycles: float = 0

    def cycles_between(self, first: int, last: int) -> float:
        starts = [0, *(end for end, _ in self.phases)]
        return sum(
            max(min(last, end) - max(first, start), 0) * each
            for start, (end, each) in zip(starts, self.phases, strict=False)
        )
