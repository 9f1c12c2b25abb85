# Finds CUDA's compiler and toolkit, if the machine has them. The library itself needs neither.
include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES 75)  # its PTX runs on every later card, and the kernels are tiny
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit 12)
endif()
