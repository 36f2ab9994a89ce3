"""liblyra2 through ctypes, to copy into your project. Run it to see a login."""

import ctypes
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_uint32, c_uint64

OK, MISMATCH = 0, -1
STRING_SIZE = 256
SPONGE_BLAKE2B, SPONGE_BLAMKA, SPONGE_HALF_ROUND_BLAMKA = range(3)


class Params(ctypes.Structure):
    """lyra2_params, with the defaults of LYRA2_PARAMS_INIT."""

    _fields_ = [
        ("size", c_uint32),
        ("variant", c_uint32),
        ("sponge", c_uint32),
        ("blocks", c_uint32),
        ("rounds", c_uint32),
        ("columns", c_uint32),
        ("threads", c_uint32),
        ("mcost", c_uint32),
        ("tcost", c_uint32),
    ]

    def __init__(
        self, mcost: int, tcost: int = 1, threads: int = 1, sponge: int = SPONGE_BLAMKA
    ) -> None:
        super().__init__(ctypes.sizeof(self), 0, sponge, 12, 1, 256, threads, mcost, tcost)


class Limits(ctypes.Structure):
    """lyra2_limits: the most that a stored string may ask for."""

    _fields_ = [("memory_bytes", c_uint64), ("work", c_uint64), ("threads", c_uint64)]


class Failure(Exception):
    """Any failure but a wrong password."""


_c = ctypes.CDLL("liblyra2.so.1")
_c.lyra2_hash_string.argtypes = [POINTER(Params), c_char_p, c_size_t, c_char_p, c_size_t]
_c.lyra2_verify_string.argtypes = [POINTER(Limits), c_char_p, c_size_t, c_char_p, c_size_t]
_c.lyra2_needs_rehash.argtypes = [POINTER(Params), c_char_p, c_size_t, POINTER(c_int)]
_c.lyra2_limits_of.argtypes = [POINTER(Params), POINTER(Limits)]
_c.lyra2_strerror.restype = c_char_p


def _require(status: int) -> None:
    if status != OK:
        raise Failure(_c.lyra2_strerror(status).decode())


def hash_string(params: Params, password: bytes) -> str:
    """The string to store, with a fresh salt."""
    string = ctypes.create_string_buffer(STRING_SIZE)
    _require(_c.lyra2_hash_string(params, password, len(password), string, STRING_SIZE))
    return string.value.decode()


def verify_string(limits: Limits, password: bytes, stored: str) -> bool:
    """Raises a Failure for a string that is damaged or asks for more than the limits."""
    string = stored.encode()
    status: int = _c.lyra2_verify_string(limits, password, len(password), string, len(string))
    if status != MISMATCH:
        _require(status)
    return status == OK


def needs_rehash(params: Params, stored: str) -> bool:
    string, needed = stored.encode(), c_int()
    _require(_c.lyra2_needs_rehash(params, string, len(string), needed))
    return needed.value != 0


def limits_of(params: Params) -> Limits:
    """The least limits that admit these parameters."""
    limits = Limits()
    _require(_c.lyra2_limits_of(params, limits))
    return limits


def main() -> None:
    password = b"correct horse battery staple"
    # 24 MiB; take yours from `lyra2-gpubench tune`.
    stored = hash_string(Params(mcost=1024), password)
    print("stored:", stored)

    # Some years later. No stored string may cost more than a new one does.
    params = Params(mcost=1024, tcost=2)
    limits = limits_of(params)
    print("wrong password:", verify_string(limits, b"hunter2", stored))
    right = verify_string(limits, password, stored)
    print("right password:", right)
    if right and needs_rehash(params, stored):
        stored = hash_string(params, password)
    print("stored:", stored)


if __name__ == "__main__":
    main()
