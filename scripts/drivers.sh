# Fetches other vendors' drivers and compilers into build/drivers/, and leaves the system's alone.
# Shared by the scripts that use them, which source common.sh first.
# shellcheck shell=bash

drivers=$PWD/build/drivers

# once NAME COMMAND...: runs the command, which fills $drivers/NAME, unless it has succeeded before.
once() {
  local folder=$drivers/$1
  [[ $(cat "$folder.done" 2>/dev/null) == "${*:2}" ]] && return
  rm -rf "$folder"
  mkdir -p "$folder"
  (cd "$folder" && "${@:2}") >&2
  echo "${*:2}" >"$folder.done"
}

from_pypi() {
  need python3
  python3 -m pip --version >/dev/null 2>&1 || need python3-pip
  python3 -m pip install --quiet --no-compile --ignore-installed --disable-pip-version-check \
    --root-user-action ignore "$@"
}

from_conda_forge() {
  command -v micromamba >/dev/null || fail "This needs micromamba, to install $* from conda-forge."
  micromamba create --quiet --yes --prefix "$PWD/prefix" --channel conda-forge "$@"
}

# Unpacks packages, so that none registers a driver with the system.
from_debian() {
  apt-get download -qq "$@" 2>/dev/null || fail "Cannot download these with apt-get: $*"
  for package in *.deb; do dpkg-deb --extract "$package" .; done
}

# only_driver NAME LIBRARY: from here on, OpenCL's loader finds this driver and no other.
only_driver() {
  mkdir -p "$drivers/vendors/$1"
  echo "$2" >"$drivers/vendors/$1/$1.icd"
  export OCL_ICD_VENDORS=$drivers/vendors/$1
  unset OCL_ICD_FILENAMES CLRT_DEVICE
}

use_intel() {
  # Without the second package there is silently no platform.
  once intel from_pypi --prefix . 'intel-opencl-rt==2026.2.*' 'intel-cmplr-lib-rt==2026.2.*'
  only_driver intel "$drivers/intel/lib/libintelocl.so"
}

use_pocl() {
  once pocl from_conda_forge pocl-cpu=7.1
  only_driver pocl "$(cat "$drivers/pocl/prefix/etc/OpenCL/vendors/pocl.icd")"
  export POCL_CACHE_DIR=$drivers/pocl/cache
}

# Fails where the system's Mesa was built without rusticl, as Debian 12's was.
use_rusticl() {
  if [[ ! -e /etc/OpenCL/vendors/rusticl.icd ]]; then
    once mesa from_debian mesa-opencl-icd
    [[ -e $drivers/mesa/etc/OpenCL/vendors/rusticl.icd ]] || return 1
    need mesa-opencl-icd
  fi
  only_driver rusticl "$(cat /etc/OpenCL/vendors/rusticl.icd)"
  export RUSTICL_ENABLE=llvmpipe RUSTICL_FEATURES=fp64
}
