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

# The library in a wheel has the flags of scripts/test's.
wheel_options=(--quiet --config-settings=build-dir=build-wheel
  --config-settings=cmake.define.CLRT_WARNINGS_AS_ERRORS=ON)
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# Builds the wheel in build/python/dist, and installs it there.
install_package() {
  need_for_library
  rm -rf build/python/dist
  pip wheel "${wheel_options[@]}" --no-build-isolation --no-deps --wheel-dir=build/python/dist . >&2
  pip install --quiet --no-deps --force-reinstall build/python/dist/*.whl >&2
}

# check_installs PIP_ARGUMENT...: away from the checkout, in an environment that has only what the
# package asks for, it installs and joins.
check_installs() (
  make_scratch
  cd "${scratch:?}" || exit
  python -m venv --without-pip bare
  pip --python bare install --no-compile "$@" >&2
  bare/bin/python -I - <<'PYTHON'
import clrt, pyarrow

left, right = pyarrow.table({"k": [1, 2]}), pyarrow.table({"k": [2], "v": ["two"]})
joined = clrt.join(left, right, "k", how="left", ordered=True)
assert joined.to_pydict() == {"k": [1, 2], "v": [None, "two"]}
print(f"clrt {clrt.__version__} runs from {clrt.__path__[0]}.")
PYTHON
)
