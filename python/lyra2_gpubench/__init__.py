"""What a password hash costs one login, and how fast a GPU can guess at it.

Each command of lyra2-gpubench is a function here, whose keywords are its flags.
"""

from . import _native, lyra2
from ._calls import Result

# The build writes this module from the commands' options.
from .commands import (  # type: ignore[import-not-found, unused-ignore]
    check,
    compare,
    devices,
    hash,
    report,
    reproduce,
    run,
    tradeoff,
    tune,
    verify,
)

__version__ = _native.version
__all__ = ["Result", "check", "compare", "devices", "hash", "lyra2", "report", "reproduce", "run"]
__all__ += ["tradeoff", "tune", "verify"]
