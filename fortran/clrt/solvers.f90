! Sparse matrices, the calls that run statements, and solvers.
module clrt_solvers
  use clrt_boundary
  use clrt_runtime
  use clrt_transfers
  use clrt_expressions
  implicit none
  private
  public :: clrt_matrix, clrt_solve_options, clrt_solve_result
  public :: clrt_matrix_from_csr, clrt_matrix_from_triplets, clrt_matrix_over
  public :: clrt_evaluate, clrt_multiply, clrt_solve, clrt_release

  type :: clrt_matrix
    type(c_ptr) :: handle = c_null_ptr
  end type clrt_matrix

  ! A number that is 0 has its default.
  type :: clrt_solve_options
    integer :: method = clrt_conjugate_gradients
    real(real64) :: tolerance = 0
    integer :: max_steps = 0
    logical :: jacobi = .false.
    real(real64) :: timeout = 0  ! in seconds
    logical :: sleep = .false.
  end type clrt_solve_options

  type, bind(c) :: clrt_solve_result
    integer(c_int32_t) :: end = clrt_solve_step_limit
    integer(c_int32_t) :: breakdown = clrt_breakdown_none
    integer(c_int64_t) :: steps = 0
    real(c_double) :: residual = huge(0.0_c_double), scaled_residual = huge(0.0_c_double)
  end type clrt_solve_result

  ! Entries come in any order, and repeated ones are summed. Both block.
  interface clrt_matrix_from_csr
    module procedure csr_real32, csr_real64
  end interface clrt_matrix_from_csr

  interface clrt_matrix_from_triplets
    module procedure triplets_real32, triplets_real64
  end interface clrt_matrix_from_triplets

  ! Solves A x = b for arrays or for buffers, starting from what x holds. `history` gets as many as
  ! fit of the residuals at the start and after each step. Blocks.
  interface clrt_solve
    module procedure solve_buffers, solve_real32, solve_real64
  end interface clrt_solve

  interface clrt_release
    module procedure release_matrix
  end interface clrt_release

  type, bind(c) :: c_solve_options
    integer(c_size_t) :: struct_size = 0
    real(c_double) :: tolerance
    integer(c_int64_t) :: max_steps
    integer(c_int32_t) :: preconditioner, wait
    real(c_double) :: timeout_seconds
    type(c_funptr) :: progress = c_null_funptr
    type(c_ptr) :: user = c_null_ptr, history = c_null_ptr
    integer(c_size_t) :: history_size = 0
  end type c_solve_options

  integer(c_int), parameter :: base = 1

  abstract interface
    integer(c_int32_t) function c_from_arrays(queue, rows, columns, down, across, values, base, &
                                              matrix) bind(c)
      import :: c_array, c_int, c_int32_t, c_ptr, c_size_t
      type(c_ptr), value :: queue
      integer(c_size_t), value :: rows, columns
      type(c_array), value :: down, across, values
      integer(c_int), value :: base
      type(c_ptr), intent(inout) :: matrix
    end function c_from_arrays

    integer(c_int32_t) function c_solve(queue, a, b, x, result, options) bind(c)
      import
      type(c_ptr), value :: queue, a, b, x
      type(clrt_solve_result), intent(inout) :: result
      type(c_solve_options), intent(in) :: options
    end function c_solve
  end interface

  procedure(c_from_arrays), bind(c, name='clrt_matrix_from_csr') :: c_from_csr
  procedure(c_from_arrays), bind(c, name='clrt_matrix_from_triplets') :: c_from_triplets
  procedure(c_solve), bind(c, name='clrt_conjugate_gradients') :: c_conjugate_gradients
  procedure(c_solve), bind(c, name='clrt_bicgstab') :: c_bicgstab
  procedure(c_release), bind(c, name='clrt_matrix_release') :: c_matrix_release

  interface
    integer(c_int32_t) function c_over(queue, rows, columns, down, across, values, base, matrix) &
        bind(c, name='clrt_matrix_over')
      import :: c_int, c_int32_t, c_ptr, c_size_t
      type(c_ptr), value :: queue, down, across, values
      integer(c_size_t), value :: rows, columns
      integer(c_int), value :: base
      type(c_ptr), intent(inout) :: matrix
    end function c_over

    integer(c_int32_t) function c_evaluate(queue, terms, count) bind(c, name='clrt_evaluate')
      import
      type(c_ptr), value :: queue
      type(c_term), intent(in) :: terms(*)
      integer(c_size_t), value :: count
    end function c_evaluate

    integer(c_int32_t) function c_multiply(queue, a, x, y, terms, count) &
        bind(c, name='clrt_multiply')
      import
      type(c_ptr), value :: queue, a, x, y
      type(c_term), intent(in) :: terms(*)
      integer(c_size_t), value :: count
    end function c_multiply
  end interface

contains

  ! Does not block. Like clrt_multiply, it may be part of a loop's step.
  subroutine clrt_evaluate(queue, statements, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    type(clrt_expression), intent(in) :: statements(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_term), allocatable :: terms(:)

    call terms_of(statements, terms, stat, errmsg)
    if (failed(stat)) return
    call report(c_evaluate(queue%handle, terms, size(terms, kind=c_size_t)), stat, errmsg)
  end subroutine clrt_evaluate

  ! y = A x, and then the statements, which do their work on elements as y is written.
  subroutine clrt_multiply(queue, a, x, y, statements, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    type(clrt_matrix), intent(in) :: a
    type(clrt_buffer), intent(in) :: x, y
    type(clrt_expression), intent(in), optional :: statements(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_term), allocatable :: terms(:)

    call terms_of(statements, terms, stat, errmsg)
    if (failed(stat)) return
    call report(c_multiply(queue%handle, a%handle, x%handle, y%handle, terms, &
                           size(terms, kind=c_size_t)), stat, errmsg)
  end subroutine clrt_multiply

  ! Over CSR buffers. The values stay where they are, and each use takes what they hold by then.
  subroutine clrt_matrix_over(queue, rows, columns, row_offsets, column_indices, values, matrix, &
                              stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    integer, intent(in) :: rows, columns
    type(clrt_buffer), intent(in) :: row_offsets, column_indices, values
    type(clrt_matrix), intent(out) :: matrix
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(c_over(queue%handle, int(rows, c_size_t), int(columns, c_size_t), &
                       row_offsets%handle, column_indices%handle, values%handle, base, &
                       matrix%handle), stat, errmsg)
  end subroutine clrt_matrix_over

  subroutine make_matrix(from, queue, rows, columns, down, across, values, matrix, stat, errmsg)
    procedure(c_from_arrays) :: from
    type(clrt_queue), intent(in) :: queue
    integer, intent(in) :: rows, columns
    integer(int32), intent(in), contiguous, target :: down(:), across(:)
    type(c_array), intent(in) :: values
    type(clrt_matrix), intent(out) :: matrix
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(from(queue%handle, int(rows, c_size_t), int(columns, c_size_t), &
                     int32_array(down, size(down, kind=c_size_t)), &
                     int32_array(across, size(across, kind=c_size_t)), values, base, &
                     matrix%handle), stat, errmsg)
  end subroutine make_matrix

  subroutine csr_real32(queue, rows, columns, row_offsets, column_indices, values, matrix, &
                        stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    integer, intent(in) :: rows, columns
    integer(int32), intent(in), contiguous :: row_offsets(:), column_indices(:)
    real(real32), intent(in), contiguous, target :: values(:)
    type(clrt_matrix), intent(out) :: matrix
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call make_matrix(c_from_csr, queue, rows, columns, row_offsets, column_indices, &
                     real32_array(values, size(values, kind=c_size_t)), matrix, stat, errmsg)
  end subroutine csr_real32

  subroutine csr_real64(queue, rows, columns, row_offsets, column_indices, values, matrix, &
                        stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    integer, intent(in) :: rows, columns
    integer(int32), intent(in), contiguous :: row_offsets(:), column_indices(:)
    real(real64), intent(in), contiguous, target :: values(:)
    type(clrt_matrix), intent(out) :: matrix
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call make_matrix(c_from_csr, queue, rows, columns, row_offsets, column_indices, &
                     real64_array(values, size(values, kind=c_size_t)), matrix, stat, errmsg)
  end subroutine csr_real64

  subroutine triplets_real32(queue, rows, columns, row_indices, column_indices, values, matrix, &
                             stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    integer, intent(in) :: rows, columns
    integer(int32), intent(in), contiguous :: row_indices(:), column_indices(:)
    real(real32), intent(in), contiguous, target :: values(:)
    type(clrt_matrix), intent(out) :: matrix
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call make_matrix(c_from_triplets, queue, rows, columns, row_indices, column_indices, &
                     real32_array(values, size(values, kind=c_size_t)), matrix, stat, errmsg)
  end subroutine triplets_real32

  subroutine triplets_real64(queue, rows, columns, row_indices, column_indices, values, matrix, &
                             stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    integer, intent(in) :: rows, columns
    integer(int32), intent(in), contiguous :: row_indices(:), column_indices(:)
    real(real64), intent(in), contiguous, target :: values(:)
    type(clrt_matrix), intent(out) :: matrix
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call make_matrix(c_from_triplets, queue, rows, columns, row_indices, column_indices, &
                     real64_array(values, size(values, kind=c_size_t)), matrix, stat, errmsg)
  end subroutine triplets_real64

  subroutine solve_buffers(queue, a, b, x, result, options, history, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    type(clrt_matrix), intent(in) :: a
    type(clrt_buffer), intent(in) :: b, x
    type(clrt_solve_result), intent(out) :: result
    type(clrt_solve_options), intent(in), optional :: options
    real(real64), intent(inout), optional :: history(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    procedure(c_solve), pointer :: method
    type(clrt_solve_options) :: given
    type(c_solve_options) :: chosen
    real(real64), allocatable, target :: residuals(:)  ! which, unlike `history`, are contiguous
    type(c_array) :: room

    if (present(options)) given = options
    method => null()
    if (given%method == clrt_conjugate_gradients) method => c_conjugate_gradients
    if (given%method == clrt_bicgstab) method => c_bicgstab
    if (.not. associated(method) .or. given%max_steps < 0) then
      call refuse('clrt_solve', &
                  'there is no such method, or max_steps is negative', stat, errmsg)
      return
    end if
    allocate (residuals(0))
    if (present(history)) residuals = history
    room = real64_array(residuals, size(residuals, kind=c_size_t))
    chosen = c_solve_options(struct_size=c_sizeof(chosen), tolerance=given%tolerance, &
                             max_steps=given%max_steps, preconditioner=flag_of(given%jacobi), &
                             wait=flag_of(given%sleep), timeout_seconds=given%timeout, &
                             history=room%data, history_size=room%size)
    call report(method(queue%handle, a%handle, b%handle, x%handle, result, chosen), stat, errmsg)
    if (present(history)) history = residuals
  end subroutine solve_buffers

  subroutine solve_real32(queue, a, b, x, result, options, history, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    type(clrt_matrix), intent(in) :: a
    real(real32), intent(in), contiguous :: b(:)
    real(real32), intent(inout), contiguous :: x(:)
    type(clrt_solve_result), intent(out) :: result
    type(clrt_solve_options), intent(in), optional :: options
    real(real64), intent(inout), optional :: history(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(clrt_buffer) :: both(2)

    call clrt_upload(queue, b, both(1), stat, errmsg)
    if (.not. failed(stat)) call clrt_upload(queue, x, both(2), stat, errmsg)
    if (.not. failed(stat)) then
      call solve_buffers(queue, a, both(1), both(2), result, options, history, stat, errmsg)
    end if
    if (.not. failed(stat)) call clrt_download(queue, both(2), x, stat, errmsg)
    call clrt_release(both)
  end subroutine solve_real32

  subroutine solve_real64(queue, a, b, x, result, options, history, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    type(clrt_matrix), intent(in) :: a
    real(real64), intent(in), contiguous :: b(:)
    real(real64), intent(inout), contiguous :: x(:)
    type(clrt_solve_result), intent(out) :: result
    type(clrt_solve_options), intent(in), optional :: options
    real(real64), intent(inout), optional :: history(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(clrt_buffer) :: both(2)

    call clrt_upload(queue, b, both(1), stat, errmsg)
    if (.not. failed(stat)) call clrt_upload(queue, x, both(2), stat, errmsg)
    if (.not. failed(stat)) then
      call solve_buffers(queue, a, both(1), both(2), result, options, history, stat, errmsg)
    end if
    if (.not. failed(stat)) call clrt_download(queue, both(2), x, stat, errmsg)
    call clrt_release(both)
  end subroutine solve_real64

  subroutine release_matrix(matrix)
    type(clrt_matrix), intent(inout) :: matrix

    call let_go(matrix%handle, c_matrix_release)
  end subroutine release_matrix
end module clrt_solvers
