#!/usr/bin/env bash
# A missed target is a result, so an exit status of 1 does not stop it.
set -euo pipefail
cd "$(dirname "$0")"
{
  lyra2-gpubench --version
  for benchmark in report grid check; do
    echo
    "../../tests/bench/$benchmark-benchmark" "$(command -v lyra2-gpubench)" || (($? == 1))
  done
} >targets.md
