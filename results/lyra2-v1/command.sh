#!/usr/bin/env bash
# Run it in a folder that has Vertcoin's library, which docs/performance.md describes.
# A missed target is a result, so an exit status of 1 does not stop it.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
"$here/../../tools/benchmark" --peers-only --vertcoin ./vertcoin.so >"$here/targets.md" || (($? == 1))
