# Shared by the scripts that need Python. They source common.sh first.
# shellcheck shell=bash

# Enters the virtual environment build/python/venv, and brings its packages up to date.
enter_venv() {
  local venv=$PWD/build/python/venv
  need python3
  python3 -c 'import ensurepip' 2>/dev/null || need python3-venv
  python3 -c 'import os, sysconfig as s; os.stat(s.get_path("include") + "/Python.h")' 2>/dev/null ||
    need python3-dev
  [[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
  export PATH=$venv/bin:$PATH
  unset PYTHONDONTWRITEBYTECODE # only what is imported gets compiled, and that only once
  cmp -s python/requirements.txt "$venv/requirements.txt" && return
  pip install --quiet --no-compile --requirement python/requirements.txt >&2
  cp python/requirements.txt "$venv/requirements.txt"
}

# Builds the wheel, and installs it there. Its library has the flags of scripts/test's.
install_package() {
  need_for_library
  CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)} \
    pip install --quiet --no-build-isolation --no-deps --force-reinstall \
    --config-settings=build-dir=build-wheel \
    --config-settings=cmake.define.CLRT_WARNINGS_AS_ERRORS=ON . >&2
}
