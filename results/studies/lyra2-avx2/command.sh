#!/usr/bin/env bash
# Run it in a folder that has these libraries: the SSE code of the authors of Lyra2 for draft 2.5
# and for the final form, and the AVX2 code of Gonçalves, each with blake2b and one thread.
set -euo pipefail
lyra2-gpubench reproduce lyra2-avx2 -o "$(dirname "$0")" --device phs:./authors-draft-sse.so \
  --device phs:./authors-sse.so --device phs:./goncalves-avx2.so
# And these: liblyra2, built with -DGPUBENCH_LIBRARY_ONLY=ON by each compiler.
lyra2-gpubench reproduce lyra2-avx2 -o "$(dirname "$0")" --part compilers \
  --device lib:lyra2:./liblyra2-gcc.so --device lib:lyra2:./liblyra2-clang.so
