! Shifts a buffer, in a program that a Fortran compiler links.
program consumer
  use clrt
  implicit none
  type(clrt_context) :: context
  type(clrt_queue) :: queue
  type(clrt_buffer) :: buffer
  integer :: values(3)

  call clrt_context_create(context)
  call clrt_queue_create(context, queue)
  call clrt_upload(queue, [1, 2, 3], buffer)
  call clrt_shift(queue, buffer, 1)
  call clrt_download(queue, buffer, values)
  if (any(values /= [0, 1, 2])) error stop 1
end program consumer
