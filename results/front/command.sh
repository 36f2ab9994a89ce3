#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
rm -f records.jsonl
lyra2-gpubench tune --latency 25ms,50ms,100ms,200ms,400ms --scheme lyra2,argon2id,scrypt \
  --policy none --device cpu -o records.jsonl
