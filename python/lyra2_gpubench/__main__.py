"""The `lyra2-gpubench` command, which is a program inside this package."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    # Python ignores it, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    program = str(Path(__file__).with_name("lyra2-gpubench"))
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
