# Shared by the scripts beside it: installs what the machine lacks, and builds.
# shellcheck shell=bash

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 1

# Builds that use the same flags share their objects, if their directories are equally deep.
export CMAKE_GENERATOR=Ninja CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$PWD CCACHE_DEPEND=1
export CXX=${CXX:-c++} # or the wheel would call the same compiler by another name

has_header() { echo "#include <$1>" | c++ -E -M -MG -x c++ - 2>/dev/null | grep "/$1"; }

has_driver() {
  [[ -n ${OCL_ICD_FILENAMES:-} ]] || compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null
}

# Whether the machine has what a Debian package provides, from whatever source.
provided() {
  case $1 in
    g++) command -v c++ ;;
    ninja-build) command -v ninja ;;
    ocl-icd-opencl-dev) has_header CL/cl.h && [[ $(c++ -print-file-name=libOpenCL.so) == /* ]] ;;
    opencl-clhpp-headers) has_header CL/opencl.hpp ;;
    pocl-opencl-icd) has_driver ;;
    libcli11-dev) has_header CLI/CLI.hpp ;;
    libicu-dev) has_header unicode/ucnv.h ;;
    zlib1g-dev) has_header zlib.h ;;
    libgtest-dev) has_header gtest/gtest.h ;;
    libgmock-dev) has_header gmock/gmock.h ;;
    libbenchmark-dev) has_header benchmark/benchmark.h ;;
    libclang-rt-dev) [[ -e $(clang++ -print-file-name="libclang_rt.fuzzer-$(uname -m).a") ]] ;;
    llvm) compgen -G '/usr/bin/llvm-symbolizer*' || command -v llvm-symbolizer ;;
    dpkg-dev) command -v dpkg-shlibdeps ;;
    *) command -v "$1" ;;
  esac >/dev/null 2>&1
}

# need PACKAGE...
need() {
  local package missing=() as_root=()
  for package in "$@"; do provided "$package" || missing+=("$package"); done
  ((${#missing[@]})) || return 0

  if ! command -v apt-get >/dev/null; then
    echo "Install your system's equivalents of these Debian packages, then run this again:" >&2
    printf '  %s\n' "${missing[@]}" >&2
    exit 1
  fi
  echo "Installing with apt-get: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# The first two take further packages, so that all are installed at once.
need_for_library() {
  need g++ cmake ninja-build ccache ocl-icd-opencl-dev opencl-clhpp-headers pocl-opencl-icd "$@"
}
need_for_tool() { need_for_library libcli11-dev libicu-dev zlib1g-dev "$@"; }
need_to_build() { need_for_tool gfortran libgtest-dev libgmock-dev libbenchmark-dev; }

# Version 22 does not search the system's headers, and so takes half the time. Sets $CLANG_TIDY.
need_clang_tidy() {
  export CLANG_TIDY=clang-tidy-22
  command -v $CLANG_TIDY >/dev/null || apt-cache show $CLANG_TIDY >/dev/null 2>&1 ||
    CLANG_TIDY=clang-tidy
  need $CLANG_TIDY
}

fail() {
  echo "$*" >&2
  exit 1
}

# run_jobs NAME...: calls the script's function job_NAME for each.
run_jobs() {
  local job
  for job in "$@"; do
    declare -F "job_$job" >/dev/null || fail "There is no job '$job'; see the top of $0."
  done
  for job in "$@"; do
    echo "== $job, at $SECONDS s"
    ("job_$job")
  done
}

# The project's files that match these patterns, committed or not, each ended by a zero byte.
files() { git ls-files -z --cached --others --exclude-standard "$@"; }

# Makes a directory, $scratch, that goes when the script ends.
make_scratch() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
}

# build_in DIRECTORY TARGET...
build_in() { cmake --build "$1" --parallel "$(nproc)" --target "${@:2}" >&2; }

# configure [CMAKE OPTION...]: sets up build/, with each part that these options leave on.
configure() {
  cmake -S . -B build --log-level=WARNING -U 'CLRT_BUILD_*' -DCMAKE_UNITY_BUILD=ON "$@" >&2
}

# build TARGET [CMAKE OPTION...]
build() {
  need_to_build
  configure "${@:2}"
  build_in build "$1"
}

# build_sanitized PRESET TARGET...
build_sanitized() {
  need_to_build
  need clang libclang-rt-dev llvm
  cmake --preset "$1" --log-level=WARNING >/dev/null
  build_in "build-$1" "${@:2}"
}

# The test programs that have a test with this word in its name.
suites_with() {
  grep -rlE --include='*.cpp' "^TEST[_A-Z]*\(.*$1" tests | cut -d/ -f2 | sort -u | sed 's/$/_tests/'
}
