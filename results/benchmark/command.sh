#!/usr/bin/env bash
# Run it in a folder that has the three libraries that docs/performance.md describes.
# A missed target is a result, so an exit status of 1 does not stop it.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
"$root/tools/benchmark" --time 2s --authors-blake2b ./authors-sse.so \
  --authors-blamka ./authors-sse-blamka.so --goncalves ./goncalves-avx2.so >"$here/targets.md" || (($? == 1))
