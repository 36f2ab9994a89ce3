"""Lyra2 for logins, through liblyra2. Bad parameters and damaged strings raise ValueError."""

from dataclasses import dataclass

from . import _native

_CHOICES = {
    "variant": ("v3", "v2.5-rot128", "v2.5-rot256"),
    "sponge": ("blake2b", "blamka", "half-round-blamka"),
}


@dataclass(frozen=True, kw_only=True)
class Params:
    """The flags of the same names, as `tune` advises them."""

    variant: str = "v3"
    sponge: str = "blamka"
    blocks: int = 12
    rounds: int = 1
    columns: int = 256
    threads: int = 1
    mcost: int
    tcost: int = 1


def _fields(params: Params) -> list[int]:
    fields = []
    for name, value in vars(params).items():
        if name in _CHOICES:
            if value not in _CHOICES[name]:
                raise ValueError(f"{name} {value!r}: must be one of {', '.join(_CHOICES[name])}")
            value = _CHOICES[name].index(value)
        if not isinstance(value, int) or not 0 <= value < 2**32:
            raise ValueError(f"{name} {value!r}: must be a whole number that fits in 32 bits")
        fields.append(value)
    return fields


def _bytes(password: str | bytes) -> bytes:
    if not isinstance(password, str | bytes):
        raise ValueError(f"password takes text or bytes, not {type(password).__name__}")
    return password.encode() if isinstance(password, str) else password


def hash(password: str | bytes, params: Params) -> str:
    """The string to store, with a fresh salt. Text is hashed as UTF-8."""
    return _native.hash_string(_fields(params), _bytes(password))


def verify(password: str | bytes, stored: str, most: Params) -> bool:
    """Raises ValueError for a string that asks for more memory, work or threads than `most`."""
    return _native.verify_string(_fields(most), _bytes(password), stored)


def needs_rehash(stored: str, params: Params) -> bool:
    """Whether the string should be replaced by one of these parameters, at the next login."""
    return _native.needs_rehash(_fields(params), stored)
