! A Fortran 2008 program written against libclrt 0.2, which uses its whole module, names each
! argument, and checks the results. NEVER EDIT IT: if it stops building or passing, the library has
! broken its promise of compatibility. A later release gets a file of its own.
module app
  use, intrinsic :: iso_c_binding, only: c_associated, c_intptr_t, c_ptr
  use, intrinsic :: iso_fortran_env, only: error_unit, int32, int64, real32, real64
  use clrt
  implicit none

  type(clrt_context) :: context
  type(clrt_queue) :: queue
  type(clrt_kernel) :: add
  type(clrt_buffer) :: total
  type(clrt_step_log) :: totals
  real(real64) :: logged = 0
  integer :: status
  character(200) :: message = ''

contains

  subroutine holds(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what

    if (condition .and. status == clrt_ok) return
    write (error_unit, '(3a)') what, ': ', trim(message)
    error stop 1
  end subroutine holds

  subroutine constants()
    call holds(all([clrt_ok, clrt_error, clrt_device_not_found, clrt_invalid_argument, clrt_out_of_memory, &
                    clrt_unsupported, clrt_device_lost, clrt_build_error] == [0, 1, 2, 3, 4, 5, 6, 7]), 'statuses')
    call holds(all([clrt_int8, clrt_int16, clrt_int32, clrt_int64, clrt_uint8, clrt_uint16, clrt_uint32, &
                    clrt_uint64, clrt_float32, clrt_float64] == [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]), 'types')
    call holds(all([clrt_join_inner, clrt_join_left, clrt_join_right, clrt_join_full, clrt_join_semi, &
                    clrt_join_anti] == [0, 1, 2, 3, 4, 5]), 'kinds')
    call holds(all([clrt_loop_stopped, clrt_loop_step_limit, clrt_loop_timeout] == [0, 1, 2]), 'loops')
    call holds(all([clrt_solve_converged, clrt_solve_stagnated, clrt_solve_breakdown, clrt_solve_step_limit, &
                    clrt_solve_timeout] == [0, 1, 2, 3, 4]), 'solves')
    call holds(all([clrt_breakdown_none, clrt_breakdown_not_finite, clrt_breakdown_curvature, clrt_breakdown_rho, &
                    clrt_breakdown_alpha, clrt_breakdown_omega] == [0, 1, 2, 3, 4, 5]), 'breakdowns')
    call holds(clrt_conjugate_gradients /= clrt_bicgstab, 'methods')
  end subroutine constants

  subroutine buffers()
    type(clrt_buffer) :: made(7)
    integer(int32) :: numbers(3)
    real(real32) :: plane(2, 2) = 1
    real(real64) :: cube(2, 2, 2) = 2
    integer(int64) :: one

    call clrt_upload(queue=queue, values=[1, 2, 3], buffer=made(1), stat=status, errmsg=message)
    call clrt_buffer_create(queue=queue, type=clrt_int32, size=3, buffer=made(2), stat=status, errmsg=message)
    call clrt_copy(queue=queue, source=made(1), destination=made(2), stat=status, errmsg=message)
    call clrt_duplicate(queue=queue, source=made(2), duplicate=made(3), stat=status, errmsg=message)
    call clrt_slice(buffer=made(3), first=2, last=3_int64, slice=made(4), stat=status, errmsg=message)
    call clrt_shift(queue=queue, buffer=made(4), distance=1, gap=9, stat=status, errmsg=message)
    call clrt_download(queue=queue, buffer=made(3), values=numbers, stat=status, errmsg=message)
    call holds(all(numbers == [1, 9, 2]), 'the shift')
    call holds(clrt_size(buffer=made(4)) == 2 .and. clrt_type_of(buffer=made(4)) == clrt_int32, 'the slice')
    call clrt_upload(queue, plane, made(5))
    call clrt_download(queue, made(5), plane)
    call clrt_upload(queue, cube, made(6))
    call clrt_download(queue, made(6), cube)
    call clrt_upload(queue, 7_int64, made(7))
    call clrt_download(queue, made(7), one)
    call holds(nint(sum(plane)) + nint(sum(cube)) + one == 27 .and. c_associated(made(7)%handle), 'other ranks')
    call clrt_release(made)
  end subroutine buffers

  subroutine joins()
    type(clrt_lookup_table) :: table
    type(clrt_buffer) :: keys, lefts, rights
    integer, allocatable :: left(:), right(:)

    call clrt_join(queue=queue, probe_keys=[5, 7], build_keys=[7, 8], probe_rows=left, build_rows=right, &
                   kind=clrt_join_left, ordered=.true., stat=status, errmsg=message)
    call holds(all(left == [1, 2]) .and. all(right == [0, 1]), 'the join')
    call clrt_upload(queue, [7, 8], keys)
    call clrt_join(queue, keys, keys, left, right)
    call clrt_lookup_table_create(queue=queue, keys=keys, table=table, stat=status, errmsg=message)
    call clrt_probe(queue=queue, table=table, keys=keys, probe_rows=lefts, build_rows=rights, &
                    kind=clrt_join_inner, ordered=.true., stat=status, errmsg=message)
    call clrt_download_rows(queue=queue, buffer=rights, rows=right, stat=status, errmsg=message)
    call holds(size(left) == 2 .and. all(right == [1, 2]), 'the probe')
    call clrt_release(table)
    call clrt_release(keys)
    call clrt_release(lefts)
    call clrt_release(rights)
  end subroutine joins

  subroutine advance(step, stat)
    type(clrt_step), intent(in) :: step
    integer, intent(out) :: stat
    type(clrt_buffer) :: record
    type(clrt_argument) :: arguments(7)

    call clrt_step_log_record(log=totals, step=step, record=record, stat=stat, errmsg=message)
    arguments = [clrt_arg(step), clrt_arg(total), clrt_arg(record), clrt_arg(1), clrt_arg(step%number), &
                 clrt_arg(1.0_real32), clrt_arg(1.0_real64)]
    call clrt_launch(queue=queue, kernel=add, work_items=1, arguments=arguments, group_size=1, stat=stat, &
                     errmsg=message)
  end subroutine advance

  subroutine note(step, record)
    integer(int64), intent(in) :: step
    real(real64), intent(in) :: record(:)

    if (step == 2) logged = record(1)
  end subroutine note

  subroutine loops()
    procedure(clrt_loop_body), pointer :: body
    procedure(clrt_log_reader), pointer :: reader
    type(clrt_loop_result) :: loop

    body => advance
    reader => note
    call clrt_kernel_create(context=context, name='add', kernel=add, stat=status, errmsg=message, source=[ &
      character(100) :: '#include <clrt/flow/step.cl>', &
      'kernel void add(CLRT_STEP, global int* total, global int* record, ulong record_offset,', &
      '                int a, long b, float c, double d) {', &
      '  CLRT_STEP_GUARD;', &
      '  record[record_offset] = *total += a + b + c + d;', &
      '}'])
    call clrt_upload(queue, 0, total)
    call clrt_step_log_create(queue=queue, type=clrt_int32, size=1, reader=reader, log=totals, stat=status, &
                              errmsg=message)
    call clrt_run_until(queue=queue, max_steps=3, body=body, result=loop, timeout=600.0_real64, sleep=.true., &
                        stat=status, errmsg=message)
    call holds(loop%end == clrt_loop_step_limit .and. loop%steps == 3 .and. nint(logged) == 9, 'the loop')
    call clrt_release(totals)
    call clrt_release(total)
    call clrt_release(add)
  end subroutine loops

  subroutine solvers()
    real(real64), parameter :: values(*) = [2, 1, 3]
    type(clrt_matrix) :: a
    type(clrt_buffer) :: arrays(5)
    type(clrt_scalar) :: s
    type(clrt_expression) :: stop_early
    type(clrt_solve_result) :: solved
    real(real64) :: x(2), history(2), found

    call clrt_matrix_from_triplets(queue=queue, rows=2, columns=2, row_indices=[1, 1, 2], column_indices=[1, 2, 2], &
                                   values=real(values, real32), matrix=a, stat=status, errmsg=message)
    call clrt_release(a)
    call clrt_matrix_from_csr(queue=queue, rows=2, columns=2, row_offsets=[1, 3, 4], column_indices=[1, 2, 2], &
                              values=values, matrix=a, stat=status, errmsg=message)
    x = 0
    history = 0
    call clrt_solve(queue=queue, a=a, b=[4.0_real64, 6.0_real64], x=x, result=solved, history=history, stat=status, &
                    errmsg=message, options=clrt_solve_options(method=clrt_bicgstab, tolerance=1e-9_real64, &
                                                max_steps=50, jacobi=.false., timeout=600.0_real64, sleep=.false.))
    call holds(solved%end == clrt_solve_converged .and. solved%breakdown == clrt_breakdown_none, 'the solve')
    call holds(history(1) > 0 .and. solved%steps > 0 .and. &
               solved%residual + solved%scaled_residual < 1e-7, 'its history')
    call clrt_release(a)

    call clrt_upload(queue, [1, 3, 4], arrays(1))
    call clrt_upload(queue, [1, 2, 2], arrays(2))
    call clrt_upload(queue, values, arrays(3))
    call clrt_upload(queue, x, arrays(4))
    call clrt_upload(queue, x, arrays(5))
    call clrt_upload(queue, 0.0_real64, s)
    call clrt_matrix_over(queue=queue, rows=2, columns=2, row_offsets=arrays(1), column_indices=arrays(2), &
                          values=arrays(3), matrix=a, stat=status, errmsg=message)
    associate (y => arrays(5))
      call clrt_multiply(queue=queue, a=a, x=arrays(4), y=y, statements=[clrt_set(s, clrt_dot(y, y))], stat=status, &
                         errmsg=message)
      call clrt_evaluate(queue=queue, stat=status, errmsg=message, statements=[ &
        clrt_assign(y, clrt_where(y < 5 .and. y >= 0 .or. .not. (y /= 0), clrt_abs(-y), 2 * y - y)), &
        clrt_set(s, clrt_min(clrt_sqrt(s) / clrt_nrm2(y), 3) + clrt_max(s, 1))])
    end associate
    stop_early = clrt_stop_if(s <= 0 .or. s > 1 .or. s == 1)
    call clrt_download(queue, s, found)
    call holds(nint(found) == 53, 'the statements')
    call clrt_release(a)
    call clrt_release(s)
    call clrt_release(arrays)
  end subroutine solvers

  subroutine sharing()
    type(clrt_buffer) :: shared
    type(c_ptr) :: address

    call clrt_cuda_buffer_create(context=context, type=clrt_int32, size=4, buffer=shared, stat=status, errmsg=message)
    if (status == clrt_unsupported) return
    call clrt_cuda_pointer(buffer=shared, address=address, stat=status, errmsg=message)
    call clrt_take_from_cuda(queue=queue, buffer=shared, stream=0_c_intptr_t, stat=status, errmsg=message)
    call clrt_give_to_cuda(queue=queue, buffer=shared, stat=status, errmsg=message)
    call holds(c_associated(address), 'the shared buffer')
    call clrt_release(shared)
  end subroutine sharing
end module app

program release_0_2
  use app
  implicit none

  call clrt_context_create(context=context, device='', stat=status, errmsg=message)
  call clrt_queue_create(context=context, queue=queue, stat=status, errmsg=message)
  call holds(len(clrt_device_name(context=context)) > 0, 'the device')
  call constants()
  call buffers()
  call joins()
  call loops()
  call solvers()
  call sharing()
  call clrt_finish(queue=queue, stat=status, errmsg=message)
  if (status /= clrt_ok) error stop 'the queue did not finish'
  call clrt_release(queue)
  call clrt_release(context)
end program release_0_2
