#!/bin/bash
# Measures the answer that docs/walkthroughs.md shows, five of one budget, and a refusal.
set -euo pipefail
cd "$(dirname "$0")"
rm -f server.jsonl refusal.jsonl repeat-*.jsonl

# Some of these accounts fail, so check exits 1.
lyra2-gpubench check ../../examples/users.csv --json >stored.json || [ $? -eq 1 ]
lyra2-gpubench tune --latency 500ms --total-memory 400MiB --rate 2/s --cores 1 \
  --stack django --scheme argon2id --current stored.json -o server.jsonl
rm stored.json

budget=(--latency 250ms --total-memory 400MiB --rate 20/s --cores 1)
for run in 1 2 3 4 5; do
  lyra2-gpubench tune "${budget[@]}" -o "repeat-$run.jsonl"
done
# Nothing fits, so this one exits 1.
lyra2-gpubench tune --latency 1s --rate 400/s --cores 8 --max-time 5s \
  --scheme argon2id --mcost 65536 --tcost 3 --threads 1 -o refusal.jsonl || [ $? -eq 1 ]
