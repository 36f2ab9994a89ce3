#!/usr/bin/env bash
# The standard sweep. To add a card, run the last command with --device cuda:0 -o CARD.jsonl.
set -euo pipefail
cd "$(dirname "$0")"
sweep=(lyra2-gpubench run --scheme "lyra2,argon2id,scrypt,tigerphs")
"${sweep[@]}" --memory 256KiB..32MiB:x2 --device cpu --max-time 2s -o cpu.jsonl
# Larger hashes need longer, to leave time for a warm-up.
for mib in 64 128 256 512 1024; do
  "${sweep[@]}" --memory "${mib}MiB" --device cpu --role defender --max-time "$((mib / 16))s" -o cpu.jsonl
  "${sweep[@]}" --memory "${mib}MiB" --device cpu --role attacker --max-time "$((mib / 32))s" -o cpu.jsonl
done
"${sweep[@]}" --memory 256KiB..1GiB:x2 --device model:h100 --device model:rtx4090 -o models.jsonl
