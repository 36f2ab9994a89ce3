# shellcheck shell=bash
# One step of tools/install-check, run as root inside the fresh system.
set -euo pipefail
given=/srv/given
url=file://$given/lyra2-gpubench.git
export DEBIAN_FRONTEND=noninteractive
# This system is thrown away, so dpkg need not wait for the disk.
echo force-unsafe-io >/etc/dpkg/dpkg.cfg.d/throwaway

fail() {
  echo "error: $*" >&2
  exit 1
}

get() {
  apt-get -qq update
  apt-get install -y "$@" >/var/log/check 2>&1 || { cat /var/log/check && fail "apt-get $*"; }
}

useradd --create-home reader
chmod 555 /home/reader
as_reader() { (cd /usr/share && runuser -u reader -- "$@"); }

# measures PROGRAM PREFIX DEVICE...: on each, and on the installed library through the worker.
measures() {
  local device flags=() records
  for device in "${@:3}" "phs:$2/lib/liblyra2.so.1"; do flags+=(--device "$device"); done
  as_reader "$1" --version
  records=$(as_reader "$1" run --memory 1MiB --max-time 1s --json "${flags[@]}")
  for device in "${@:3}" phs:; do
    grep "\"id\":\"$device" <<<"$records" | grep -c '"status":"ok"' >/dev/null ||
      fail "no rate on $device: $records"
  done
  [[ -z $(find /home/reader -newer /var/log/check-start) ]] || fail "the home folder was written to"
}
touch /var/log/check-start

# The bare system has no libraries of ours but those that the archive brings.
check_archive() {
  tar -xf $given/*.tar.gz -C /opt
  mv /opt/lyra2-gpubench-* /opt/moved
  ln -s /opt/moved/bin/lyra2-gpubench /usr/local/bin/
  measures lyra2-gpubench /opt/moved cpu

  get --no-install-recommends qemu-user
  local old=(qemu-x86_64 -cpu Nehalem /opt/moved/bin/lyra2-gpubench) scheme
  [[ $(as_reader "${old[@]}" devices) == *"these: cpu:sse2"* ]] || fail "qemu offers AVX2"
  for scheme in lyra2 argon2id scrypt tigerphs; do
    local words=(hash --scheme "$scheme" --memory 1MiB --threads 2 --password pw --salt saltsalt)
    local native
    native=$(as_reader lyra2-gpubench "${words[@]}")
    [[ $(as_reader "${old[@]}" "${words[@]}") == "$native" ]] || fail "$scheme differs with no AVX2"
    echo "$scheme, with and without AVX2: $native"
  done
}

logs_in() { [[ $("$1") == *"right password: success"* ]] || fail "$1 did not log in"; }

links_to() {
  local example=$1/share/doc/lyra2-gpubench/examples/c
  cmake -S "$example" -B /tmp/example -G Ninja >/dev/null
  cmake --build /tmp/example >/dev/null
  logs_in /tmp/example/login
  # shellcheck disable=SC2046
  cc "$example/login.c" $(pkg-config --cflags --libs lyra2) -o /tmp/login
  logs_in /tmp/login
  echo "find_package and pkg-config link to $1"
}

check_deb() {
  get $given/*.deb
  measures lyra2-gpubench /usr cpu opencl:0
  get --no-install-recommends gcc libc6-dev cmake ninja-build pkg-config man-db
  links_to /usr
  man -w lyra2-gpubench
  apt-get purge -y lyra2-gpubench >/dev/null
  [[ -z $(find /usr -name '*lyra2*') ]] || fail "removing the package left files"
}

check_subproject() {
  get --no-install-recommends g++ cmake ninja-build git
  git clone --quiet "$url" /tmp/clone
  cmake -S /tmp/clone/examples/c -B /tmp/example -G Ninja -DLYRA2_GIT_URL="$url" \
    -DLYRA2_GIT_TAG="$(git -C /tmp/clone rev-parse HEAD)" >/dev/null
  cmake --build /tmp/example | tail -n 1
  logs_in /tmp/example/login
}

enter_clone() {
  get --no-install-recommends git
  git clone --quiet "$url" /root/clone
  cd /root/clone
}

check_configure() {
  enter_clone
  # shellcheck source=tools/setup.sh
  source tools/setup.sh
  need_all_test_packages
  cmake --preset default | grep CUDA
  [[ -z $(find /etc/rc?.d /etc/systemd/system -name 'S*munge' -o -name 'S*slurm*' \
    -o -name munge.service -o -name 'slurm*.service') ]] || fail "a service would start at boot"
}

check_clone() {
  enter_clone
  tools/run
  cmake --build build --target installable | tail -n 1
  cmake --install build >/dev/null
  ldconfig
  cd /
  rm -rf /root/clone
  measures lyra2-gpubench /usr/local cpu opencl:0
  links_to /usr/local
}

check_test() {
  enter_clone
  tools/test
}

"check_$1"
