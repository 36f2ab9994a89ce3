#!/usr/bin/env bash
# Run it in a folder that has the Java port as lyra2.jar, and the SSE program of the authors of
# Lyra2, with one thread, for each sponge and row length.
set -euo pipefail
study=(lyra2-gpubench reproduce lyra2-java -o "$(dirname "$0")")
costs="{password} {salt} {outlen} {tcost} {mcost}"
port="java -jar lyra2.jar --sponge {sponge} --blocks {blocks} --columns {columns} --half-rounds {rounds}"
others=(--device "cmd:$port $costs" --device "cmd:./Lyra2-{sponge}-{columns} $costs")

# All three programs on the lines, and this one on the grid with C = 256.
"${study[@]}" --part hashes --part lines-256 --part lines-2048 "${others[@]}"
"${study[@]}" --part grid-256 --max-time 300ms
