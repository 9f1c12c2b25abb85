module loop_test
  use harness
  implicit none
  private
  public :: test_loops

  integer, parameter :: last = 50
  type(clrt_kernel) :: kernel
  type(clrt_step_log) :: integers, floats
  integer(int64) :: failing_step = 0, stopping_step = last
  integer :: right_records(2) = 0

contains

  subroutine test_loops()
    type(clrt_loop_result) :: loop
    type(clrt_step_log) :: longs

    call clrt_kernel_create(context, [character(100) :: &
      '#include <clrt/flow/step.cl>', &
      'kernel void count(CLRT_STEP, long number, long last, global int* i, ulong i_offset,', &
      '                  global float* f, ulong f_offset) {', &
      '  CLRT_STEP_GUARD;', &
      '  i[i_offset] = clrt_step;', &
      '  i[i_offset + 1] = -number;', &
      '  f[f_offset] = number + 0.5f;', &
      '  if (number == last) clrt_stop();', &
      '}'], 'count', kernel)
    call clrt_step_log_create(queue, clrt_int32, 2, read_integers, integers)
    call clrt_step_log_create(queue, clrt_float32, 1, read_floats, floats)

    call clrt_run_until(queue, huge(0_int64), body, loop)
    call expect_end(loop, clrt_loop_stopped, last)
    call clrt_run_until(queue, 7, body, loop, sleep=.true.)
    call expect_end(loop, clrt_loop_step_limit, 7)
    stopping_step = 0
    call clrt_run_until(queue, huge(0_int64), body, loop, timeout=0.01_real64)
    call expect_end(loop, clrt_loop_timeout, int(loop%steps))

    failing_step = 4
    call clrt_run_until(queue, 100, body, loop, stat=stat, errmsg=errmsg)
    call expect_refusal('finish a queue')
    call expect(all(right_records == 3), 'the steps before a failure are delivered')
    call clrt_run_until(queue, -1, body, loop, stat=stat, errmsg=errmsg)
    call expect_refusal('max_steps')
    call clrt_step_log_create(queue, clrt_int64, 1, read_floats, longs, stat, errmsg)
    call expect_refusal('int32, float32 or float64')

    call clrt_release(integers)
    call clrt_release(floats)
    call clrt_release(longs)
    call clrt_release(kernel)
  end subroutine test_loops

  subroutine expect_end(loop, end, steps)
    type(clrt_loop_result), intent(in) :: loop
    integer, intent(in) :: end, steps

    call expect(loop%end == end .and. loop%steps == steps, 'a loop ends where it should')
    call expect(all(right_records == steps), 'each log has a right record of each step')
    right_records = 0
  end subroutine expect_end

  subroutine body(step, status)
    type(clrt_step), intent(in) :: step
    integer, intent(out) :: status
    type(clrt_buffer) :: i, f

    if (step%number == failing_step) then
      call clrt_finish(queue, status)
      return
    end if
    call clrt_step_log_record(integers, step, i)
    call clrt_step_log_record(floats, step, f)
    call clrt_launch(queue, kernel, 1, [clrt_arg(step), clrt_arg(step%number), &
                     clrt_arg(stopping_step), clrt_arg(i), clrt_arg(f)], stat=status)
    call clrt_release(i)  ! which must do nothing
  end subroutine body

  subroutine read_integers(step, record)
    integer(int64), intent(in) :: step
    real(real64), intent(in) :: record(:)

    if (step /= right_records(1) + 1 .or. size(record) /= 2) return
    if (all(nint(record) == [step - 1, -step])) right_records(1) = int(step)
  end subroutine read_integers

  subroutine read_floats(step, record)
    integer(int64), intent(in) :: step
    real(real64), intent(in) :: record(:)

    if (step /= right_records(2) + 1) return
    if (all(record == step + 0.5_real64)) right_records(2) = int(step)
  end subroutine read_floats
end module loop_test
