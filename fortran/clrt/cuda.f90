! Device memory that CUDA Fortran or OpenACC, and libclrt, use in turns.
module clrt_cuda
  use clrt_boundary
  use clrt_runtime
  implicit none
  private
  public :: clrt_cuda_buffer_create, clrt_cuda_pointer, clrt_take_from_cuda, clrt_give_to_cuda

  interface
    integer(c_int32_t) function c_cuda_buffer_create(context, type, size, buffer) &
        bind(c, name='clrt_cuda_buffer_create')
      import
      type(c_ptr), value :: context
      integer(c_int32_t), value :: type
      integer(c_size_t), value :: size
      type(c_ptr), intent(inout) :: buffer
    end function c_cuda_buffer_create

    integer(c_int32_t) function c_cuda_pointer(buffer, address) bind(c, name='clrt_cuda_pointer')
      import
      type(c_ptr), value :: buffer
      type(c_ptr), intent(inout) :: address
    end function c_cuda_pointer

    integer(c_int32_t) function c_take(queue, buffer, stream) bind(c, name='clrt_take_from_cuda')
      import
      type(c_ptr), value :: queue, buffer, stream
    end function c_take

    integer(c_int32_t) function c_give(queue, buffer) bind(c, name='clrt_give_to_cuda')
      import
      type(c_ptr), value :: queue, buffer
    end function c_give
  end interface

contains

  ! It is CUDA's turn first. Gives clrt_unsupported unless the device is NVIDIA's.
  subroutine clrt_cuda_buffer_create(context, type, size, buffer, stat, errmsg)
    type(clrt_context), intent(in) :: context
    integer(c_int), intent(in) :: type
    class(*), intent(in) :: size
    class(clrt_buffer), intent(out) :: buffer
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    if (count_of(size) < 0) then
      call refuse('clrt_cuda_buffer_create', 'the size is negative, or no integer', stat, errmsg)
    else
      call report(c_cuda_buffer_create(context%handle, type, count_of(size), buffer%handle), &
                  stat, errmsg)
    end if
  end subroutine clrt_cuda_buffer_create

  ! The device address of the first element of such a buffer, or of a slice of one.
  subroutine clrt_cuda_pointer(buffer, address, stat, errmsg)
    class(clrt_buffer), intent(in) :: buffer
    type(c_ptr), intent(out) :: address
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    address = c_null_ptr
    call report(c_cuda_pointer(buffer%handle, address), stat, errmsg)
  end subroutine clrt_cuda_pointer

  ! Ends CUDA's turn. Blocks until the stream is idle: by default, the legacy default one.
  subroutine clrt_take_from_cuda(queue, buffer, stream, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    class(clrt_buffer), intent(in) :: buffer
    integer(c_intptr_t), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: awaited

    awaited = c_null_ptr
    if (present(stream)) awaited = transfer(stream, awaited)
    call report(c_take(queue%handle, buffer%handle, awaited), stat, errmsg)
  end subroutine clrt_take_from_cuda

  ! Starts CUDA's turn. Blocks until the queue's work is done.
  subroutine clrt_give_to_cuda(queue, buffer, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    class(clrt_buffer), intent(in) :: buffer
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(c_give(queue%handle, buffer%handle), stat, errmsg)
  end subroutine clrt_give_to_cuda
end module clrt_cuda
