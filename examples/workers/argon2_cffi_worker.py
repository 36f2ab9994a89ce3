"""Argon2 from argon2-cffi, as a worker: device. docs/other-code.md describes the lines.

lyra2-gpubench run --preset owasp --device 'worker:python3 argon2_cffi_worker.py'
"""

import sys

from argon2.exceptions import HashingError
from argon2.low_level import Type, hash_secret_raw

TYPES = {"argon2id": Type.ID, "argon2i": Type.I, "argon2d": Type.D}


def answer(request: str) -> str:
    scheme, *pairs = request.split()
    if scheme not in TYPES:
        return "unsupported argon2-cffi has only Argon2"
    given = dict(pair.split("=") for pair in pairs)
    try:
        return hash_secret_raw(
            bytes.fromhex(given["password"]),
            bytes.fromhex(given["salt"]),
            time_cost=int(given["tcost"]),
            memory_cost=int(given["mcost"]),
            parallelism=int(given["threads"]),
            hash_len=int(given["outlen"]),
            type=TYPES[scheme],
            version=int(given["argon2_version"]),
        ).hex()
    except HashingError as error:
        return f"error {error}"


print("ready", flush=True)
for line in sys.stdin:
    print(answer(line), flush=True)
