! libclrt from Fortran 2008, over its C API. This is the one file to compile.
!
! Indices, rows and steps count from 1. A call that can fail takes the optional `stat` and `errmsg`,
! which work as ALLOCATE's do: without `stat`, a failure prints its message and stops the program.
! Objects are handles, which assignment copies. Release each once, in any order.
include 'clrt/constants.f90'
include 'clrt/boundary.f90'
include 'clrt/runtime.f90'
include 'clrt/transfers.f90'
include 'clrt/kernels.f90'
include 'clrt/loops.f90'
include 'clrt/joins.f90'
include 'clrt/expressions.f90'
include 'clrt/solvers.f90'
include 'clrt/cuda.f90'

module clrt
  use clrt_constants
  use clrt_runtime
  use clrt_transfers
  use clrt_kernels
  use clrt_loops
  use clrt_joins
  use clrt_expressions
  use clrt_solvers
  use clrt_cuda
  implicit none
  private :: terms_of, c_term
end module clrt
