#!/bin/bash
# Measures the answers that docs/walkthroughs.md and docs/tune.md show.
set -euo pipefail
cd "$(dirname "$0")"
rm -f server.jsonl refusal.jsonl repeat-*.jsonl

budget=(--latency 250ms --total-memory 400MiB --rate 20/s --cores 1)
# shellcheck disable=SC2016  # the $ signs are the stored string's
lyra2-gpubench tune "${budget[@]}" --current '$argon2id$v=19$m=19456,t=2,p=1$...' -o server.jsonl
for run in 1 2 3 4 5; do
  lyra2-gpubench tune "${budget[@]}" -o "repeat-$run.jsonl"
done
# Nothing fits, so this one exits 1.
lyra2-gpubench tune --latency 1s --rate 400/s --cores 8 --max-time 5s \
  --scheme argon2id --mcost 65536 --tcost 3 --threads 1 -o refusal.jsonl || [ $? -eq 1 ]
