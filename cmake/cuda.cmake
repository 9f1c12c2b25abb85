# Finds CUDA's compiler and toolkit, if the machine has them. The library itself needs neither.
include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    # The driver compiles the newest PTX that a card runs. CUB has other tuning in the H100's.
    set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90-virtual)
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit 12)
endif()
