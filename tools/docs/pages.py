"""The pages and figures that the program itself writes in results/."""

import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .common import lines_of, program, table

KEPT = ("README.md", "claims.jsonl", "figures/*.svg")


def files(results: Path, scratch: Path) -> dict[Path, str]:
    def remake(folder: Path) -> dict[Path, str]:
        copy = scratch / folder.name
        shutil.copytree(folder, copy, ignore=shutil.ignore_patterns("figures", *KEPT))
        if folder.parent.name == "studies":
            program("reproduce", folder.name, "--page-only", "-o", copy)
        else:
            inputs = sorted(path.name for path in copy.glob("*.jsonl"))
            figures = [] if folder.name == "tables" else ["--figures", "figures"]
            program("report", *inputs, "-o", "README.md", *figures, folder=copy)
        made = [path for pattern in KEPT for path in copy.glob(pattern)]
        return {folder / path.relative_to(copy): path.read_text() for path in made}

    folders = [results / name for name in ("front", "sweep", "tradeoffs", "tradeoffs/tables")]
    with ThreadPoolExecutor(2) as pool:
        made = pool.map(remake, [*folders, *sorted(results.glob("studies/*/"))])
        return {path: text for each in made for path, text in each.items()}


def blocks(results: Path) -> dict[str, str]:
    rows = []
    for folder in sorted(results.glob("studies/*/")):
        tally = Counter(claim["verdict"] for claim in lines_of(folder / "claims.jsonl"))
        counts = [str(tally[verdict]) for verdict in ("holds", "does not hold", "untested")]
        rows.append([f"[`{folder.name}`](studies/{folder.name}/README.md)", *counts])
    return {"verdicts": table(["study", "claims that hold", "do not", "untested"], rows)}
