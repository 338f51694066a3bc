#!/usr/bin/env bash
# Installs what is missing, builds Belay, and runs an example, the tests or the benchmarks.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build="$root/build"

build_packages=(clang-19 lld-19 llvm-19 cmake ninja-build make pkg-config libhwy-dev libsleef-dev libboost-context-dev
  libdw-dev libspdlog-dev libcli11-dev nlohmann-json3-dev libxxhash-dev libzstd-dev)
test_packages=(g++ binutils chromium libgtest-dev libgmock-dev librapidcheck-dev libclang-rt-19-dev)
benchmark_packages=(libbenchmark-dev libopenblas-dev libdnnl-dev)
lint_packages=(clang-format-19 clang-tidy-19 shellcheck git)

usage() {
  cat <<'TEXT'
usage: ./build.sh COMMAND

  run        build Belay and run the add example
  test       build Belay and run its tests
  bench      build and run the benchmarks; further arguments go to Google Benchmark
  packages   only install the packages for all of these and for the linters
TEXT
}

install_packages() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. Install your system's equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Belay needs these packages, and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      exit 1
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Keeps the generator of a build folder that plain cmake has made.
configure() {
  local generator=(-G Ninja)
  [[ ! -f $build/CMakeCache.txt ]] || generator=()
  cmake -S "$root" -B "$build" "${generator[@]}" --log-level=WARNING "$@"
}

compile() { cmake --build "$build" --parallel "$(nproc)" "$@"; }

case "${1:-}" in
  run)
    install_packages "${build_packages[@]}"
    if [[ -f $build/CMakeCache.txt ]]; then configure; else configure -DBELAY_BUILD_TESTS=OFF; fi
    compile --target belay_sdk
    "$build/bin/belay" run "$root/docs/examples/add.asc"
    ;;
  test)
    install_packages "${build_packages[@]}" "${test_packages[@]}"
    configure -DBELAY_BUILD_TESTS=ON -DBELAY_WARNINGS_AS_ERRORS="${CI:+ON}"
    compile
    ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error
    ;;
  bench)
    install_packages "${build_packages[@]}" "${benchmark_packages[@]}"
    if [[ -f $build/CMakeCache.txt ]]; then configure -DBELAY_BUILD_BENCHMARKS=ON; else configure -DBELAY_BUILD_BENCHMARKS=ON -DBELAY_BUILD_TESTS=OFF; fi
    compile --target belay_benchmarks
    "$build/benchmarks/belay_benchmarks" "${@:2}"
    ;;
  packages)
    install_packages "${build_packages[@]}" "${test_packages[@]}" "${benchmark_packages[@]}" "${lint_packages[@]}"
    ;;
  -h | --help) usage ;;
  *)
    usage >&2
    exit 2
    ;;
esac
