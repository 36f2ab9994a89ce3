#!/usr/bin/env bash
# It needs the build of tools/test, and no GPU.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
lines=$("$here/../../tools/sass-report" --json)
echo "$lines" >"$here/cycles.jsonl"
