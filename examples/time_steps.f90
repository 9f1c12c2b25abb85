! A rod cools on the device, and the host wants the temperature of its middle after every time step.
! A copy after each step would leave the device idle. A step log brings the values out meanwhile.
module rod
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use clrt
  implicit none

  integer, parameter :: cells = 63, middle = (cells + 1) / 2, most_steps = 100000
  real(real64), parameter :: cool = 20

  character(*), parameter :: source(*) = [character(100) :: &
    '#include <clrt/flow/step.cl>', &
    'kernel void diffuse(CLRT_STEP, global const double* old, global double* next, int middle,', &
    '                    double cool, global double* record, ulong record_offset) {', &
    '  CLRT_STEP_GUARD;', &
    '  const int i = get_global_id(0) + 1;', &
    '  next[i] = (old[i - 1] + 2 * old[i] + old[i + 1]) / 4;', &
    '  if (i == middle) record[record_offset] = next[i];', &
    '  if (i == middle && next[i] < cool) clrt_stop();', &
    '}']

  type(clrt_queue) :: queue
  type(clrt_kernel) :: diffuse
  type(clrt_buffer) :: temperatures(0:1)  ! after the even steps, and after the odd ones
  type(clrt_step_log) :: readings
  real(real64) :: logged(most_steps)

contains

  subroutine advance(step, stat)
    type(clrt_step), intent(in) :: step
    integer, intent(out) :: stat
    type(clrt_buffer) :: record

    call clrt_step_log_record(readings, step, record)
    associate (old => temperatures(mod(step%number - 1, 2_int64)), &
               next => temperatures(mod(step%number, 2_int64)))
      call clrt_launch(queue, diffuse, cells, [clrt_arg(step), clrt_arg(old), clrt_arg(next), &
                       clrt_arg(middle), clrt_arg(cool), clrt_arg(record)], stat=stat)
    end associate
  end subroutine advance

  subroutine note(step, record)
    integer(int64), intent(in) :: step
    real(real64), intent(in) :: record(:)

    logged(step) = record(1)
    if (mod(step, 500_int64) == 0) print '(a, i0, a, f0.2)', 'step ', step, ': ', record(1)
  end subroutine note
end module rod

program time_steps
  use rod
  implicit none
  type(clrt_context) :: context
  type(clrt_loop_result) :: loop
  real(real64) :: t(0:cells + 1)
  integer :: step

  t = 0
  t(1:cells) = 100
  call clrt_context_create(context)
  call clrt_queue_create(context, queue)
  call clrt_kernel_create(context, source, 'diffuse', diffuse)
  call clrt_upload(queue, t, temperatures(0))
  call clrt_upload(queue, t, temperatures(1))
  call clrt_step_log_create(queue, clrt_float64, 1, note, readings)

  call clrt_run_until(queue, most_steps, advance, loop)
  print '(a, i0, 2a)', 'cool after ', loop%steps, ' steps on ', clrt_device_name(context)

  ! The same on the host.
  do step = 1, most_steps
    t(1:cells) = (t(:cells - 1) + 2 * t(1:cells) + t(2:)) / 4
    if (.not. abs(logged(step) - t(middle)) < 1e-9_real64) error stop 'a reading is wrong'
    if (t(middle) < cool) exit
  end do
  if (loop%end /= clrt_loop_stopped .or. loop%steps /= step) error stop 'the steps are wrong'

  call clrt_release(readings)
  call clrt_release(temperatures)
  call clrt_release(diffuse)
  call clrt_release(queue)
  call clrt_release(context)
end program time_steps
