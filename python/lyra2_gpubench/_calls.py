"""From Python's values to a command, and from its events to a result."""

import json
import os
import tempfile
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from numbers import Real
from typing import Any

from . import _native

Value = str | bytes | int | float | Real | os.PathLike[str]
File = str | os.PathLike[str] | Iterable[Mapping[str, Any]]
Progress = Callable[[str], object]


class Result(list[dict[str, Any]]):
    """What the command prints with --json, a dict for each line."""

    passed: bool
    """False where the command exits with 1: a wrong hash, or an unmet budget or rule."""
    notes: list[str]
    """What the command prints to standard error."""


def _text(keyword: str, value: object) -> bytes:
    if isinstance(value, bool) or not isinstance(value, str | bytes | Real | os.PathLike):
        raise ValueError(f"{keyword} takes text, numbers or paths, not {type(value).__name__}")
    text = os.fsencode(str(value) if isinstance(value, Real) else value)
    if b"\0" in text and keyword not in ("password", "salt"):
        raise ValueError(f"{keyword} holds a zero byte")
    return text


def _texts(keyword: str, value: object) -> bool | list[bytes]:
    if isinstance(value, bool):
        return value
    if isinstance(value, str | bytes | bytearray | Mapping) or not isinstance(value, Iterable):
        return [_text(keyword, value)]
    if texts := [_text(keyword, item) for item in value]:
        return texts
    raise ValueError(f"{keyword} is an empty list")


def _path(file: File, stack: ExitStack) -> bytes:
    if isinstance(file, str | bytes | os.PathLike) or not isinstance(file, Iterable):
        return _text("files", file)
    records: list[Any] = list(file)
    if not all(isinstance(record, Mapping) for record in records):
        raise ValueError("files takes paths, each by itself, and lists of records")
    saved = stack.enter_context(tempfile.NamedTemporaryFile("w", prefix="records-"))  # noqa: SIM115
    saved.writelines(json.dumps(dict(record)) + "\n" for record in records)
    saved.flush()
    return os.fsencode(saved.name)


def call(name: str, progress: Progress | None, files: Iterable[File] = (), **given: Any) -> Result:
    keywords = {key: _texts(key, value) for key, value in given.items() if value is not None}
    result = Result()
    result.notes = []
    with ExitStack() as stack:
        running = _native.Call(name, keywords, [_path(file, stack) for file in files])
        # After Ctrl-C, or an error in `progress`, the command ends with the step that it is in.
        stack.callback(running.cancel)
        while True:
            for kind, text in running.take(0.1):
                if kind == "data":
                    result.extend(json.loads(line) for line in text.split("\n")[:-1])
                elif kind == "progress":
                    if progress is not None:
                        progress(text)
                elif kind in ("!usage", "!error"):
                    raise (ValueError if kind == "!usage" else RuntimeError)(text)
                elif kind in ("!passed", "!failed"):
                    result.passed = kind == "!passed"
                    return result
                else:
                    result.notes.append(f"{kind}: {text}")
                    if kind not in ("note", "verdict"):
                        warnings.warn(result.notes[-1], RuntimeWarning, stacklevel=3)
