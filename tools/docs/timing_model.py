"""The timing model's tables, and its figures beside the targets of docs/performance.md."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from timing import text
from timing.warp import ASSUMED

from .common import Json, lines_of, size, table

# Cycles a step, by sponge and loop; and hashes a second, by scheme and MiB.
MOST_CYCLES = {
    ("blamka", "setup"): 185,
    ("blamka", "wandering"): 245,
    ("blake2b", "setup"): 175,
    ("blake2b", "wandering"): 240,
}
LEAST_RATES = {
    ("lyra2", 24): 13000,
    ("lyra2", 96): 2800,
    ("lyra2", 384): 280,
    ("lyra2", 1536): 17.5,
    ("argon2id", 1024): 170,
    ("scrypt", 128): 1500,
    ("bcrypt", 0): 330900,
    ("pbkdf2-sha512", 0): 2170500,
}


def verdict(at_worst: bool, at_best: bool) -> str:
    return "met" if at_worst else "depends on the cache" if at_best else "**missed**"


def targets(lines: Sequence[Json]) -> Iterator[list[str]]:
    for (sponge, loop), most in MOST_CYCLES.items():
        [line] = [x for x in lines if (x["kernel"], x.get("sponge")) == ("staggered", sponge)]
        cycles = line[f"{loop}_cycles"]
        what = f"lyra2 {sponge}, cycles a step in the {loop} loop"
        yield [what, f"{cycles:.0f}", f"≤ {most}", verdict(cycles <= most, cycles <= most)]
    for (scheme, mib), least in LEAST_RATES.items():
        found = [
            (x, r) for x in lines for r in x["rates"] if (x["scheme"], r["mib"]) == (scheme, mib)
        ]
        line, rate = max(found, key=lambda each: text.ends(each[1]))
        cost = size(mib << 20) if mib else f"tcost={line['parameters']['tcost']}"
        what = f"{text.scheme_of(line)}, {cost}, hashes a second"
        met = verdict(*(end >= least for end in text.ends(rate)))
        yield [what, text.span(rate), f"≥ {least:,}", met]


def blocks(results: Path) -> dict[str, str]:
    lines = lines_of(results / "timing-model/cycles.jsonl")
    return {
        "gpu-targets": table(["what", "computed", "target", "verdict"], targets(lines)),
        "computed-cycles": table(*text.kernels(lines)),
        "computed-rates": table(*text.rates(lines)),
        **{
            f"{line['scheme']}-computed": text.span(line["rates"][0])
            for line in lines
            if line["kernel"] == "boxes-on-chip"
        },
        "computed-nvrtc": lines[0]["nvrtc"],
        **{
            f"assumed-{key}": str(ASSUMED[key]) for key in ("shuffle", "shared", "cached", "global")
        },
    }
