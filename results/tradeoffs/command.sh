#!/usr/bin/env bash
# All are simulated, and the same on any machine. The figure shows those of schemes.jsonl.
set -euo pipefail
cd "$(dirname "$0")"
rm -f schemes.jsonl graphs.jsonl tables/*.jsonl
mkdir -p tables

drawn() { lyra2-gpubench tradeoff "$@" -o schemes.jsonl; }
listed() { lyra2-gpubench tradeoff "$@" -o tables/more.jsonl; }
graph() { lyra2-gpubench tradeoff --graph "$@" -o graphs.jsonl; }

drawn --memory 24MiB
drawn --scheme scrypt --memory 16MiB --keep 1,1/2,1/4,1/8
drawn --scheme argon2d --memory 16MiB --keep 1,3/4,1/2,1/3,1/4,1/5,1/6
drawn --scheme tigerphs --memory 64MiB --keep 1,3/4,1/2,1/3,1/4,1/6

listed --memory 96MiB,384MiB,1.5GiB --keep 15/16,7/8,13/16,3/4
listed --memory 24MiB --keep 23/32,11/16 --inputs 1
listed --memory 24MiB --sponge blake2b --keep 15/16,7/8,13/16,3/4 --inputs 1
listed --memory 24MiB --threads 2 --keep 15/16,7/8,13/16,3/4,5/8
listed --memory 24MiB --tcost 2,3 --threads 1,2 --keep 15/16,7/8 --inputs 1
listed --scheme argon2d --memory 16MiB --tcost 2,3 --keep 7/8,3/4
listed --scheme argon2i --memory 4MiB --keep 1/2,1/5,1/6,1/7

for leak in addresses memory; do
  lyra2-gpubench tradeoff --scheme lyra2,argon2id,argon2i,scrypt,tigerphs --memory 16MiB --leak $leak \
    -o tables/leaks.jsonl
done

graph lyra2-idealised --mcost 4096 --keep 9/16
# The thesis allows two rows beyond each share, and the sponge states take part of a third.
graph lyra2-setup --mcost 1024 --keep 515/1024,9/32,259/1024,131/1024
graph catena-3 --nodes 1024 --keep 128/1024
graph catena-2 --nodes 768 --keep 128/768
graph enhanced-catena-3 --nodes 1024 --keep 128/1024
graph enhanced-catena-2 --nodes 768 --keep 128/768
graph sliding-reverse --nodes 1024 --keep 1/4,128/1024
graph distance-cubed-requests --nodes 1048576 --keep 1/2,1/4
