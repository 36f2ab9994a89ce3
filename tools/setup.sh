# shellcheck shell=bash
# What the scripts share: packages, configuring and building. Everything here writes to standard
# error and leaves standard input alone, because the other two belong to the program.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

program_packages=(g++ cmake ninja-build pkg-config libfmt-dev nlohmann-json3-dev libcli11-dev
  libsodium-dev libb2-dev libcrypt-dev libssl-dev libyaml-cpp-dev libutf8proc-dev libcsv-dev
  opencl-headers ocl-icd-libopencl1 pocl-opencl-icd gnuplot-nox fonts-dejavu-core libargon2-1)
packing_packages=(dpkg-dev file)
test_packages=(libgtest-dev libgmock-dev libargon2-dev libsimde-dev python3-dev pybind11-dev
  python3-jsonschema  poppler-utils git)
# Only for tools/test --all.
more_test_packages=(oclgrind clang clang-22 python3-pip qemu-user chromium libjna-java
  slurmctld slurmd slurm-client munge iproute2 groff-base zsh fish
  lld libstdc++-12-dev-arm64-cross libstdc++-12-dev-armhf-cross python3-argon2 libbcprov-java
  python3-pandas python3-matplotlib python3-venv texlive-latex-recommended
  python3-django python3-bcrypt php-cli golang-go golang-golang-x-crypto-dev cryptsetup-bin dieharder)
# The tests start these themselves, in a network of their own.
service_packages=(munge slurmctld slurmd)

say() { printf '%s\n' "$*" >&2; }

fail() {
  say "error: $*"
  exit 1
}

# Installs those of the named Debian or Ubuntu packages that are missing.
need_packages() {
  if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    say "This is not Debian or Ubuntu, so nothing is installed for you. Should the build fail,"
    say "install your system's equivalents of: $*"
    return
  fi
  local installed package missing=() as_root=() services=() status=0
  installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n')
  for package in "$@"; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    command -v sudo >/dev/null ||
      fail "packages are missing and there is no sudo; as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "Installing${as_root[*]:+ with sudo}: ${missing[*]}"
  # One unreachable source fails the update, though the others may have all that is needed.
  "${as_root[@]}" apt-get -qq update >&2 </dev/null || say "apt-get update failed; going on."

  # Debian starts a service when it is installed, and at every boot. A masked one it leaves alone.
  for package in "${service_packages[@]}"; do
    [[ " ${missing[*]} " != *" $package "* ]] || services+=("$package")
  done
  local on_systemd=(true)
  if [[ -d /run/systemd/system ]] && ((${#services[@]} > 0)); then
    on_systemd=("${as_root[@]}" systemctl --quiet)
  fi
  "${on_systemd[@]}" mask --runtime "${services[@]}"
  quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y --no-install-recommends "${missing[@]}" || status=$?
  "${on_systemd[@]}" unmask --runtime "${services[@]}"
  for package in "${services[@]}"; do
    [[ -x /etc/init.d/$package ]] || continue
    say "The service $package is left stopped and disabled."
    quietly "${as_root[@]}" invoke-rc.d "$package" stop || true
    quietly "${as_root[@]}" update-rc.d "$package" disable
  done
  ((status == 0)) || fail "could not install: ${missing[*]}"
}

need_program_packages() { need_packages "${program_packages[@]}"; }
need_test_packages() { need_packages "${program_packages[@]}" "${test_packages[@]}" "$@"; }
need_all_test_packages() {
  local runtimes=()
  command -v javac >/dev/null || runtimes+=(default-jdk-headless)
  command -v node >/dev/null || runtimes+=(nodejs)
  need_test_packages "${packing_packages[@]}" "${more_test_packages[@]}" "${runtimes[@]}"
}

# need_wheel FOLDER WHEEL: one of NVIDIA's, in that folder of the build.
need_wheel() {
  [[ -d $root/build/$1/nvidia ]] ||
    quietly python3 -m pip install --target "$root/build/$1" "$2" || fail "could not install $2"
}

# For tools/sass-report. Not every CUDA toolkit has it.
need_nvdisasm() {
  command -v nvdisasm >/dev/null || need_wheel nvdisasm nvidia-cuda-nvdisasm==13.2.86
}

need_older_nvrtcs() {
  local release
  for release in 11.8.89 12.1.105 12.9.86; do
    need_wheel "nvrtc-${release%.*}" "nvidia-cuda-nvrtc-cu${release%%.*}==$release"
  done
}

# Shows a command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) && return
  say "$output"
  return 1
}

# configure PRESET [CMAKE OPTION...]
configure() {
  quietly cmake -S "$root" --preset "$@" || fail "CMake could not configure the preset $1"
}

# build FOLDER [TARGET...]
build() {
  local folder=$root/$1
  shift
  ninja -C "$folder" -j "$(nproc)" "$@" >&2 </dev/null || fail "the build failed"
}

# build_product TARGET. It needs none of the tests' packages, and leaves a folder that already
# has the tests as it is.
build_product() {
  need_program_packages
  if [[ -f $root/build/build.ninja ]]; then
    configure default
  else
    configure default -DGPUBENCH_TESTS=OFF
  fi
  build build "$1"
}

build_program() { build_product lyra2-gpubench; }

has_cuda_backend() {
  local devices
  devices=$("$root/build/lyra2-gpubench" devices --json) || fail "lyra2-gpubench devices failed"
  [[ $devices != *'"api":"cuda","state":"not built"'* ]]
}
