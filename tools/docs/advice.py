"""The worked examples of docs/choosing-parameters.md."""

from pathlib import Path

from .common import code, program


def brief_table(answer: Path) -> str:
    prices = ["--gpu-price", "h100=2.50/h", "--gpu-price", "rtx4090=0.40/h"]
    parts = program("report", answer, "--brief", *prices).split("\n\n")
    return next(part for part in parts if "To try a million" in part)


def blocks(results: Path) -> dict[str, str]:
    answers = {
        f"tune-{path.stem}": code(
            program("tune", "--from", path, status=int(path.stem == "refusal"))
        )
        for path in sorted(results.glob("tune/*.jsonl"))
    }
    return answers | {"tune-brief": code(brief_table(results / "tune/server.jsonl"))}
