! Rounds of y = A x, two dot products, a reciprocal, a sum and a norm. An argument gives how many.
! The scalars stay on the device, so the host never waits for one until it wants to print it.
program solver_loop
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use clrt
  implicit none
  integer, parameter :: n = 52329, per_row = 26, half_band = 1000

  integer, allocatable :: offsets(:), columns(:)
  real(real64), allocatable :: values(:), host_x(:), host_w(:), host_y(:)
  type(clrt_context) :: context
  type(clrt_queue) :: queue
  type(clrt_matrix) :: a
  type(clrt_buffer) :: x, w, y
  type(clrt_scalar) :: reciprocal, total, norm
  real(real64) :: found(2), expected(2)
  integer(int64) :: start, finish, ticks_a_second
  integer :: rounds, round, row
  character(16) :: argument

  rounds = 100000
  call get_command_argument(1, argument)
  if (argument /= '') read (argument, *) rounds
  call draw_problem()

  call clrt_context_create(context)
  call clrt_queue_create(context, queue)
  call clrt_matrix_from_csr(queue, n, n, offsets, columns, values, a)
  call clrt_upload(queue, host_x, x)
  call clrt_upload(queue, host_w, w)
  call clrt_buffer_create(queue, clrt_float64, n, y)
  call clrt_upload(queue, 0.0_real64, reciprocal)
  call clrt_upload(queue, 0.0_real64, total)
  call clrt_upload(queue, 0.0_real64, norm)

  call enqueue_round()  ! which compiles
  call clrt_finish(queue)
  call system_clock(start, ticks_a_second)
  do round = 1, rounds
    call enqueue_round()
  end do
  call clrt_download(queue, total, found(1))
  call clrt_download(queue, norm, found(2))
  call system_clock(finish)
  print '(f0.1, 2a)', 1e6_real64 * (finish - start) / ticks_a_second / max(rounds, 1), &
    ' microseconds a round on ', clrt_device_name(context)
  print '(2(a, f0.6))', 'sum ', found(1), ', norm ', found(2)

  ! The same on the host.
  do row = 1, n
    associate (first => offsets(row), last => offsets(row + 1) - 1)
      host_y(row) = dot_product(values(first:last), host_x(columns(first:last)))
    end associate
  end do
  expected = [1 / dot_product(host_x, host_y) + dot_product(host_w, host_y), norm2(host_y)]
  if (.not. all(abs(found - expected) < 1e-12_real64 * expected)) error stop 'a result is wrong'

  call clrt_release(norm)
  call clrt_release(total)
  call clrt_release(reciprocal)
  call clrt_release(y)
  call clrt_release(w)
  call clrt_release(x)
  call clrt_release(a)
  call clrt_release(queue)
  call clrt_release(context)

contains

  subroutine enqueue_round()
    call clrt_multiply(queue, a, x, y, [clrt_set(reciprocal, 1 / clrt_dot(x, y)), &
                                        clrt_set(total, reciprocal + clrt_dot(w, y)), &
                                        clrt_set(norm, clrt_nrm2(y))])
  end subroutine enqueue_round

  ! Random vectors, and random entries within a band.
  subroutine draw_problem()
    real(real64) :: places(per_row)

    allocate (offsets(n + 1), columns(n * per_row), values(n * per_row))
    allocate (host_x(n), host_w(n), host_y(n))
    call random_number(values)
    call random_number(host_x)
    call random_number(host_w)
    offsets(1) = 1
    do row = 1, n
      offsets(row + 1) = offsets(row) + per_row
      call random_number(places)
      associate (low => max(row - half_band, 1), high => min(row + half_band, n))
        columns(offsets(row):offsets(row + 1) - 1) = low + int(places * (high - low + 1))
      end associate
    end do
  end subroutine draw_problem
end program solver_loop
