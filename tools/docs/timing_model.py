"""The tables of results/timing-model/README.md."""

from pathlib import Path

from timing import text
from timing.cards import CARDS

from .common import lines_of, table


def blocks(results: Path) -> dict[str, str]:
    lines = lines_of(results / "timing-model/cycles.jsonl")
    on = {card: [line for line in lines if line["card"] == card] for card in CARDS}
    rates = [f"### `{card}`\n\n{table(*text.rates(on[card]))}" for card in CARDS]
    return {
        "computed-nvrtc": lines[0]["nvrtc"],
        "computed-cycles": table(*text.kernels(on["h100"])),
        "computed-rates": "\n\n".join(rates),
    }
