# Compiles what CLRT_DUMP_KERNELS wrote for GPUs that are not there. For scripts/test-drivers.
# NVIDIA's own front end comes only with its driver, so Clang writes the PTX for its assembler.
# shellcheck shell=bash disable=SC2154 # drivers.sh and common.sh set $drivers and $scratch

libraries=$drivers/compilers/usr/lib

fetch_compilers() {
  need clang-15
  once ptxas-12.2 from_pypi --target . --no-deps 'nvidia-cuda-nvcc-cu12==12.2.*'
  once ptxas from_pypi --target . --no-deps 'nvidia-cuda-nvcc==13.*'
  once compilers from_debian libclc-15 rocm-device-libs intel-opencl-icd libigc1 libigdfcl1 \
    libigdgmm12 libopencl-clang14 libllvmspirvlib14 libllvm14 libclang-cpp14
  mkdir -p "$scratch/include"
  ln -sfn "$PWD/kernels_cl" "$scratch/include/clrt"
}

# traits NAME=VALUE...: the flags for a profile. Its macros are 0 but for these.
traits() {
  local trait
  echo "-I$scratch/include -w"
  grep -oP 'define\("CLRT_\K\w+' src/runtime/program/program.cpp | while read -r trait; do
    [[ " $*" == *" $trait="* ]] || echo "-DCLRT_$trait=0"
  done
  for trait in "$@"; do echo "-DCLRT_$trait"; done
}

clang_cl() { xargs clang-15 -x cl -O2 "$@"; }

# through_ptxas PTXAS FILE GENERATION ARCHITECTURE PTX_VERSION. libclc lacks the 64-bit atomics.
through_ptxas() {
  traits PTX="$3" INT64_ATOMICS=1 FIXED_ADDRESSES=1 |
    clang_cl -cl-std=CL1.2 -Dasm=__asm__ -target nvptx64-nvidia-nvcl -march=sm_80 -S "$2" -o - \
      -Datom_cmpxchg=__sync_val_compare_and_swap -Datom_add=__sync_fetch_and_add \
      -Datom_xchg=__sync_lock_test_and_set \
      -Xclang -mlink-builtin-bitcode -Xclang "$libraries/clc/nvptx64--nvidiacl.bc" |
    sed "s/^\.version .*/.version $5/; s/^\.target sm_80/.target $4/" >"$2.ptx" &&
    "$1" -arch "$4" "$2.ptx" -o /dev/null
}

ptxas_12_2() {
  through_ptxas "$drivers/ptxas-12.2/nvidia/cuda_nvcc/bin/ptxas" "$1" 8 sm_80 7.4
}
ptxas_current() { through_ptxas "$drivers/ptxas/nvidia/cu13/bin/ptxas" "$1" 7 sm_75 6.3; }
ptxas_current_h100() { through_ptxas "$drivers/ptxas/nvidia/cu13/bin/ptxas" "$1" 9 sm_90a 8.0; }

# through_ocloc FILE TRAIT...
through_ocloc() {
  LD_LIBRARY_PATH=$libraries/x86_64-linux-gnu "$drivers/compilers/usr/bin/ocloc" compile -q \
    -device skl -file "$1" -out_dir "$1.out" -options "$(traits "${@:2}" | xargs)"
}

ocloc_plain() { through_ocloc "$1"; }
ocloc_sub_groups() { through_ocloc "$1" SUB_GROUPS=1 SHUFFLES=1 REQUIRED_SUB_GROUP=16; }

# through_amdgcn FILE FLAG...
through_amdgcn() {
  traits SUB_GROUPS=1 INT64_ATOMICS=1 |
    clang_cl -cl-std=CL2.0 -target amdgcn-amd-amdhsa -c "$1" -o /dev/null "${@:2}"
}

amd_gfx90a() {
  through_amdgcn "$1" -mcpu=gfx90a --rocm-device-lib-path="$libraries/x86_64-linux-gnu/amdgcn/bitcode"
}
# Debian 12's library of built-in functions is older than this GPU, so those stay calls.
amd_gfx1100() { through_amdgcn "$1" -mcpu=gfx1100 -nogpulib; }

# compile_all COMPILER FILE...: two at a time.
compile_all() {
  local compiler=$1 file
  fetch_compilers
  for file in "${@:2}"; do
    (($(jobs -pr | wc -l) < 2)) || wait -n
    { "$compiler" "$file" || basename "$file" >>"$scratch/refused"; } &
  done
  wait
  [[ ! -e $scratch/refused ]] || fail "$compiler fails on: $(xargs <"$scratch/refused")"
  echo "$compiler compiled $(($# - 1)) programs."
}
