#!/usr/bin/env bash
# Stands in for the program under gpu-check: one card through two APIs, after a CPU. It logs each
# call, and first runs the file `script` beside it, in which a test may answer a call itself.
here=$(dirname "$0")
echo "$*" >>"$here/calls"

kernels='{"lyra2":["plain","staggered"],"argon2id":["staggered"],"scrypt":["s"],"tigerphs":["t"]'
for scheme in argon2d argon2i bcrypt yescrypt pbkdf2-sha{256,512,1} lyra2-v1; do kernels+=",\"$scheme\":[\"k\"]"; done
kernels+='}'
list_device() {
  printf '{"type":"device","id":"%s","name":"%s","kind":"%s",' "$1" "$2" "$3"
  printf '"kernels":{"%s":%s,"%s":%s}}\n' "$1" "$kernels" "${4:-$1}" "$kernels"
}
list_backend() {
  printf '{"type":"backend","api":"%s","state":"%s","detail":"why","remedy":"do this"}\n' "$1" "$2"
}
# append STATUS REASON, for a call that begins: run -o FILE --device ID
call=("$@")
append() {
  printf '{"device":{"id":"%s","api":"%s"},"status":"%s","reason":"%s"}\n' \
    "${call[4]}" "${call[4]%:*}" "$1" "${2:-}" >>"${call[2]}"
}

# shellcheck source=/dev/null
source "$here/script"
case $* in
  "devices --json")
    list_device opencl:0 Processor cpu
    list_device cuda:0 Card gpu opencl:1
    ;;
  run*) append ok ;;
esac
