#!/usr/bin/env bash
# Needs a processor with AVX-512. A missed target is a result, so an exit status of 1 does not stop it.
set -euo pipefail
cd "$(dirname "$0")"
../../tools/benchmark --avx512-only --time 2s >targets.md || (($? == 1))
