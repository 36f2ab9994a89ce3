"""The example and the table of presets in docs/check.md."""

import json
import re

from .common import code, finished, program, table


def preset_row(name: str) -> list[str]:
    done = finished("run", "--json", "--preset", name, "--device", "model:h100")
    settings = [
        " ".join(
            [line["scheme"], *(f"{k}={v}" for k, v in line["params"].items() if k != "outlen")]
        )
        for line in map(json.loads, done.stdout.splitlines())
    ]
    return [f"`{name}`", "; ".join(settings), done.stderr.split(" is from ")[1].strip()]


def blocks() -> dict[str, str]:
    names = re.findall(
        r"[\w-]+", finished("check", "--preset=?", status=2).stderr.split("one of")[1]
    )
    example = "check --preset django,spring,debian,keycloak --attacker-below 10000/s"
    return {
        "check-example": code(program(*example.split(), status=1)),
        "presets": table(["preset", "settings", "from"], map(preset_row, names)),
    }
