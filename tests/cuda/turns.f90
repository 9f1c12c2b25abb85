! Doubles what the stream's kernel writes to elements(2), and gives what CUDA then sees there.
integer(c_int) function take_turns_in_fortran(stream, elements) result(seen) bind(c)
  use, intrinsic :: iso_c_binding
  use clrt
  implicit none
  integer(c_intptr_t), value :: stream
  type(c_ptr), intent(out) :: elements
  type(clrt_context) :: context
  type(clrt_queue) :: queue
  type(clrt_buffer) :: shared
  integer(c_int), pointer :: on_device(:)
  integer(c_int) :: values(2)

  call clrt_context_create(context)
  call clrt_queue_create(context, queue)
  call clrt_cuda_buffer_create(context, clrt_int32, 2, shared)
  call clrt_cuda_pointer(shared, elements)
  call clrt_take_from_cuda(queue, shared, stream)
  call clrt_download(queue, shared, values)
  call clrt_upload(queue, 2 * values, shared)
  call clrt_give_to_cuda(queue, shared)
  call c_f_pointer(elements, on_device, [2])
  seen = on_device(2)
  call clrt_release(shared)
  call clrt_release(queue)
  call clrt_release(context)
end function take_turns_in_fortran
