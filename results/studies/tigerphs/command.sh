#!/usr/bin/env bash
set -euo pipefail
lyra2-gpubench reproduce tigerphs -o "$(dirname "$0")"
lyra2-gpubench reproduce tigerphs -o "$(dirname "$0")" --part dieharder
