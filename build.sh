#!/usr/bin/env bash
# Installs what is missing, builds Belay, and runs an example, the tests or the benchmarks.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build="$root/build"

tool_packages=(clang-19 lld-19 llvm-19 libclang-19-dev llvm-19-dev cmake ninja-build make pkg-config)
library_packages=(libhwy-dev libsleef-dev libboost-context-dev libdw-dev libfmt-dev libcli11-dev nlohmann-json3-dev
  libelf-dev libxxhash-dev libzstd-dev)
test_library_packages=(libgtest-dev libgmock-dev)
build_packages=("${tool_packages[@]}" "${library_packages[@]}" libgloo-dev)
archive_packages=(dpkg-dev file)
test_packages=("${test_library_packages[@]}" "${archive_packages[@]}" g++ binutils gdb iproute2 libclang-rt-19-dev python3-clang-19 protobuf-compiler
  libprotobuf-dev)
site_packages=(mkdocs mkdocs-material python3-pymdownx python3-pygments python3-yaml python3-clang-19)
benchmark_packages=(libbenchmark-dev libopenblas-dev libdnnl-dev)
python_packages=(python=3.12 pytorch-cpu=2.10.0 numpy ml_dtypes pytest pytest-xdist selenium pip setuptools pybind11 ruff=0.16 mypy=1.20)
lint_packages=(clang-format-19 clang-tidy-19 shellcheck git)

usage() {
  cat <<'TEXT'
usage: ./build.sh COMMAND

  run        build what the add example needs, and run it
  all        build every layer, belay and belay-cc
  test       build all and run the tests
  test-torch build all, and run the tests that need PyTorch; a further argument names a Python environment to use
  bench      build and run the benchmarks; further arguments go to Google Benchmark
  docs       build the manual as a site with search, in build/site, and check its links
  archives   make a .deb and a .tar.gz in build/
  packages   only install the packages for all of these and for the linters

  test-asan      run the tests under AddressSanitizer and UndefinedBehaviorSanitizer
  test-tsan      run the scheduler's tests under ThreadSanitizer
  test-arm       run the numeric and instruction tests for aarch64, under qemu
  test-coverage  run the tests, and print which share of Belay's lines they reach in each folder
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

# A new build folder has no tests until they are asked for. One that plain cmake has made keeps its generator.
configure() {
  local defaults=(-G Ninja -DBELAY_BUILD_TESTS=OFF)
  [[ ! -f $build/CMakeCache.txt ]] || defaults=()
  cmake -S "$root" -B "$build" "${defaults[@]}" --log-level=WARNING "$@"
}

compile() { cmake --build "$build" --parallel "$(nproc)" "$@"; }

run_tests() { ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"; }

# Makes build/torch-env from conda-forge's packages or, if an environment is named, a link to that.
provide_python_environment() {
  local environment="$build/torch-env" installer
  if [[ -n ${1:-} ]]; then
    [[ -x $1/bin/python3 ]] || { echo "$1 is no Python environment, since it has no bin/python3." >&2 && exit 2; }
    [[ ! -L $environment ]] || rm "$environment"
    [[ -e $environment ]] || ln -s "$(realpath "$1")" "$environment"
    PATH="$(realpath "$1")/bin:$PATH"
    return
  fi
  # An environment whose making was interrupted, or that has other packages than these, is made again.
  if [[ ! -L $environment && $(cat "$environment/packages" 2>/dev/null) != "${python_packages[*]}" ]]; then
    if ! installer=$(type -P micromamba || type -P mamba || type -P conda); then
      echo "These tests need PyTorch, which this script gets from conda-forge with micromamba, mamba or conda, and none is on PATH." >&2
      echo "Install one, or run ./build.sh test-torch DIR, where DIR is an environment with: ${python_packages[*]}" >&2
      exit 1
    fi
    rm -rf "$environment"
    "$installer" create --yes --quiet --prefix "$environment" --override-channels --channel conda-forge "${python_packages[@]}"
    echo "${python_packages[*]}" >"$environment/packages"
  fi
  PATH="$(realpath "$environment")/bin:$PATH"
}

test_torch() {
  export PATH="$build/bin:$PATH" BELAY_CACHE="$build/test_cache" OMP_NUM_THREADS=1
  rm -rf "$root/docs/examples/torch_extension/build"
  "$root/docs/examples/torch_extension/run.sh"
  eval "$(belay env)"
  BELAY_BUILD_FOLDER=$build python3 -m pytest --numprocesses auto "$root/tests/python"
}

# Unpacks the libraries for arm64 from this system's own package sources.
make_sysroot() {
  local packages=(libstdc++-12-dev "${library_packages[@]}" "${test_library_packages[@]}") sources=()
  shopt -s nullglob
  sources=(/etc/apt/sources.lis[t] /etc/apt/sources.list.d/*.sources)
  mkdir -p "$(dirname "$1")"
  mmdebstrap --quiet --variant=extract --architectures=arm64 --skip=check/qemu --include="${packages[*]}" '' "$1.new" "${sources[@]}"
  find "$1.new" -type l -lname '/*' -exec sh -c 'ln -sfnr "$0$(readlink "$1")" "$1"' "$1.new" {} \;
  mv "$1.new" "$1"
}

test_arm() {
  local bits="$root/build-arm/bits.txt" sysroot="$root/build-arm/sysroot"
  local programs=(test_runtime_{numeric,isa} test_basic_api_{copy,vector,cube,dav3510,dav3510_reg} test_adv_api_routines)
  [[ -d $sysroot ]] || make_sysroot "$sysroot"
  rm -f "$bits"
  configure -DBELAY_BUILD_TESTS=ON
  compile --target test_runtime_isa
  BELAY_BITS_FILE=$bits run_tests --tests-regex HaveTheSameBits

  build="$root/build-arm"
  configure -DBELAY_BUILD_TESTS=ON --toolchain "$root/cmake/Aarch64.cmake" -DBELAY_SYSROOT="$sysroot"
  compile --target "${programs[@]}"
  # A process for each program, not for each test: qemu takes seconds to reserve the device's address space.
  printf '%s\0' "${programs[@]/#/$build/tests/}" |
    BELAY_BITS_FILE=$bits BELAY_FUZZ_CASES=30 xargs -0 -P "$(nproc)" -I{} qemu-aarch64 -L "$sysroot" {} --gtest_brief=1 \
      --gtest_filter='-*.RefuseTypesThatTheChipLacksByName' # It runs belay-cc.
}

# Writes coverage.info, in lcov's format, from the counters in profiles/, and prints its totals by folder.
report_coverage() {
  local file objects=()
  while IFS= read -r -d '' file; do
    if grep -q __llvm_covmap "$file"; then objects+=(-object "$file"); fi
  done < <(find "$build" -name CMakeFiles -prune -o -name test_cache -prune -o -type f -executable -print0)
  llvm-profdata-19 merge -sparse "$build"/profiles/*.profraw -o "$build/coverage.profdata"
  llvm-cov-19 export -format=lcov -skip-functions -skip-branches -instr-profile="$build/coverage.profdata" "${objects[@]}" \
    -sources "$root"/{runtime,basic_api,adv_api,c_api,tiling} >"$build/coverage.info"
  awk -F: -v prefix="SF:$root/" '
    function print_row(name, reached, all) { printf "%-22s %7d %7d %6.1f%%\n", name, reached, all, 100 * reached / all }
    $1 == "SF" {
      split(substr($0, length(prefix) + 1), path, "/")
      folder = path[1] == "runtime" ? path[1] "/" path[2] : path[1]
    }
    $1 == "LF" { lines[folder] += $2; all_lines += $2 }
    $1 == "LH" { hits[folder] += $2; all_hits += $2 }
    END {
      for (folder in lines) if (lines[folder] > 0) print_row(folder, hits[folder], lines[folder])
      print_row("total", all_hits, all_lines)
    }' "$build/coverage.info" | LC_ALL=C sort | cat <(printf '%-22s %7s %7s %7s\n' folder reached lines share) -
}

test_coverage() {
  local status=0
  build="$root/build-coverage"
  configure -DBELAY_BUILD_TESTS=ON -DBELAY_COVERAGE=ON
  compile
  # The build itself runs belay-cc, and that must not count.
  rm -rf "$build/profiles"
  run_tests || status=$?
  report_coverage
  return "$status"
}

case "${1:-}" in
  run)
    install_packages "${build_packages[@]}"
    configure
    compile --target example_add
    "$build/docs/examples/example_add"
    echo "Next: ./build.sh all builds the other layers and the belay command."
    ;;
  all)
    install_packages "${build_packages[@]}"
    configure
    compile --target belay_sdk
    ;;
  test)
    install_packages "${build_packages[@]}" "${test_packages[@]}"
    configure -DBELAY_BUILD_TESTS=ON -DBELAY_WARNINGS_AS_ERRORS="${CI:+ON}"
    compile
    run_tests
    ;;
  test-torch)
    install_packages "${build_packages[@]}" g++ chromium-driver
    configure
    compile --target belay_sdk
    provide_python_environment "${2:-}"
    test_torch
    ;;
  bench)
    install_packages "${build_packages[@]}" "${benchmark_packages[@]}"
    configure -DBELAY_BUILD_BENCHMARKS=ON
    compile --target belay_benchmarks
    # OpenBLAS falls back to SSE3 on a processor newer than itself, which would flatter Belay several times over.
    if grep -qw avx512bw /proc/cpuinfo; then
      export OPENBLAS_CORETYPE=SkylakeX
    elif grep -qw avx2 /proc/cpuinfo; then
      export OPENBLAS_CORETYPE=Haswell
    fi
    "$build/benchmarks/belay_benchmarks" "${@:2}"
    ;;
  docs)
    install_packages "${build_packages[@]}" "${site_packages[@]}"
    configure
    # The reference is read from the headers, with the options that `belay flags` prints.
    compile --target belay_sdk
    # The system's Python is the one for which its packages install MkDocs and clang's bindings.
    PATH="$build/bin:$PATH" /usr/bin/python3 -B "$root/docs/site/build.py" "$build/site"
    ;;
  archives)
    install_packages "${build_packages[@]}" "${archive_packages[@]}"
    configure
    compile --target package
    ;;
  packages)
    install_packages "${build_packages[@]}" "${test_packages[@]}" "${benchmark_packages[@]}" "${site_packages[@]}" \
      "${lint_packages[@]}"
    ;;
  test-asan)
    install_packages "${build_packages[@]}" "${test_packages[@]}"
    build="$root/build-asan"
    configure -DBELAY_BUILD_TESTS=ON -DBELAY_SANITIZERS=address,undefined
    compile
    # A mixed kernel's two passes each define its source's variables, and registers and waiting threads are known by their
    # place on the real stack. A small quarantine lets the tests of peak memory hold. The checker needs SIGSEGV to see
    # the host touch protected pages.
    ASAN_OPTIONS=detect_odr_violation=0:detect_stack_use_after_return=0:quarantine_size_mb=8:handle_segv=0 run_tests
    ;;
  test-tsan)
    install_packages "${build_packages[@]}" "${test_packages[@]}"
    build="$root/build-tsan"
    configure -DBELAY_BUILD_TESTS=ON -DBELAY_SANITIZERS=thread
    compile --target test_runtime_device
    # A crash is reported from its signal's handler, which is safe because kernels hold no lock; and one test forks.
    TSAN_OPTIONS='report_signal_unsafe=0 die_after_fork=0' run_tests --label-regex '^test_runtime_device$'
    ;;
  test-arm)
    install_packages "${build_packages[@]}" "${test_packages[@]}" mmdebstrap qemu-user
    test_arm
    ;;
  test-coverage)
    install_packages "${build_packages[@]}" "${test_packages[@]}"
    test_coverage
    ;;
  -h | --help) usage ;;
  *)
    usage >&2
    exit 2
    ;;
esac
