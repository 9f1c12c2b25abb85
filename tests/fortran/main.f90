! An argument names the device.
program fortran_tests
  use harness
  use runtime_test
  use join_test
  use loop_test
  use solver_test
  implicit none
  character(80) :: device

  call get_command_argument(1, device)
  call clrt_context_create(context, device)
  print '(2a)', 'went on, with ', clrt_device_name(context)
  call clrt_queue_create(context, queue)
  call test_runtime()
  call test_joins()
  call test_loops()
  call test_solvers()
  call clrt_release(context)
  call clrt_release(queue)
  if (failures > 0) error stop 'some checks have failed'
end program fortran_tests
