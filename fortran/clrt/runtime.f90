! Contexts, queues and buffers.
module clrt_runtime
  use clrt_boundary
  implicit none
  private
  public :: clrt_context, clrt_queue, clrt_operand, clrt_buffer, clrt_scalar
  public :: clrt_context_create, clrt_device_name, clrt_queue_create, clrt_finish
  public :: clrt_buffer_create, clrt_slice, clrt_size, clrt_type_of
  public :: clrt_copy, clrt_duplicate, clrt_shift, clrt_release

  type :: clrt_context
    type(c_ptr) :: handle = c_null_ptr
  end type clrt_context

  type :: clrt_queue
    type(c_ptr) :: handle = c_null_ptr
  end type clrt_queue

  ! What the operators of expressions take.
  type, abstract :: clrt_operand
  end type clrt_operand

  type, extends(clrt_operand) :: clrt_buffer
    type(c_ptr) :: handle = c_null_ptr
    logical :: is_record = .false.  ! of a step log, which owns it
  end type clrt_buffer

  ! A buffer of one element, which an expression uses with every element of its vectors.
  type, extends(clrt_buffer) :: clrt_scalar
  end type clrt_scalar

  interface clrt_release
    module procedure release_context, release_queue, release_buffer
  end interface clrt_release

  type, bind(c) :: c_context_options
    integer(c_size_t) :: struct_size = 0
    type(c_ptr) :: device = c_null_ptr
    integer(c_size_t) :: memory_budget = 0, pinned_budget = 0, staging_threads = 0
    type(c_ptr) :: trace_file = c_null_ptr
  end type c_context_options

  procedure(c_release), bind(c, name='clrt_context_release') :: c_context_release
  procedure(c_release), bind(c, name='clrt_queue_release') :: c_queue_release
  procedure(c_release), bind(c, name='clrt_buffer_release') :: c_buffer_release

  interface
    integer(c_int32_t) function c_context_create(context, options) &
        bind(c, name='clrt_context_create')
      import
      type(c_ptr), intent(inout) :: context
      type(c_context_options), intent(in) :: options
    end function c_context_create

    type(c_ptr) function c_device_name(context) bind(c, name='clrt_context_device_name')
      import
      type(c_ptr), value :: context
    end function c_device_name

    integer(c_int32_t) function c_queue_create(context, queue) bind(c, name='clrt_queue_create')
      import
      type(c_ptr), value :: context
      type(c_ptr), intent(inout) :: queue
    end function c_queue_create

    integer(c_int32_t) function c_finish(queue) bind(c, name='clrt_queue_finish')
      import
      type(c_ptr), value :: queue
    end function c_finish

    integer(c_int32_t) function c_buffer_create(queue, type, size, buffer) &
        bind(c, name='clrt_buffer_create')
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      integer(c_size_t), value :: size
      type(c_ptr), intent(inout) :: buffer
    end function c_buffer_create

    integer(c_int32_t) function c_slice(buffer, first, count, slice) &
        bind(c, name='clrt_buffer_slice')
      import
      type(c_ptr), value :: buffer
      integer(c_size_t), value :: first, count
      type(c_ptr), intent(inout) :: slice
    end function c_slice

    pure integer(c_size_t) function c_size(buffer) bind(c, name='clrt_buffer_size')
      import
      type(c_ptr), value :: buffer
    end function c_size

    pure integer(c_int32_t) function c_type(buffer) bind(c, name='clrt_buffer_type')
      import
      type(c_ptr), value :: buffer
    end function c_type

    integer(c_int32_t) function c_copy(queue, source, destination) bind(c, name='clrt_copy')
      import
      type(c_ptr), value :: queue, source, destination
    end function c_copy

    integer(c_int32_t) function c_duplicate(queue, source, duplicate) bind(c, name='clrt_duplicate')
      import
      type(c_ptr), value :: queue, source
      type(c_ptr), intent(inout) :: duplicate
    end function c_duplicate

    integer(c_int32_t) function c_shift(queue, buffer, distance, gap) bind(c, name='clrt_shift')
      import
      type(c_ptr), value :: queue, buffer, gap
      integer(c_int64_t), value :: distance
    end function c_shift
  end interface

contains

  ! `device` is "gpu", "cpu", an index or part of a name. By default CLRT_DEVICE, or else the best.
  subroutine clrt_context_create(context, device, stat, errmsg)
    type(clrt_context), intent(out) :: context
    character(*), intent(in), optional :: device
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(kind=c_char), allocatable, target :: selector(:)
    type(c_context_options) :: options

    options%struct_size = c_sizeof(options)
    if (present(device)) then
      allocate (selector, source=transfer(c_text(device), [c_null_char]))
      options%device = c_loc(selector)
    end if
    call report(c_context_create(context%handle, options), stat, errmsg)
  end subroutine clrt_context_create

  function clrt_device_name(context) result(name)
    type(clrt_context), intent(in) :: context
    character(:), allocatable :: name

    name = text_at(c_device_name(context%handle))
  end function clrt_device_name

  subroutine clrt_queue_create(context, queue, stat, errmsg)
    type(clrt_context), intent(in) :: context
    type(clrt_queue), intent(out) :: queue
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(c_queue_create(context%handle, queue%handle), stat, errmsg)
  end subroutine clrt_queue_create

  ! Blocks until the queue's work is done.
  subroutine clrt_finish(queue, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(c_finish(queue%handle), stat, errmsg)
  end subroutine clrt_finish

  ! `size` is an integer of either kind. The elements are uninitialised.
  subroutine clrt_buffer_create(queue, type, size, buffer, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    integer(c_int), intent(in) :: type
    class(*), intent(in) :: size
    class(clrt_buffer), intent(out) :: buffer
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    if (count_of(size) < 0) then
      call refuse('clrt_buffer_create', 'the size is negative, or no integer', stat, errmsg)
    else
      call report(c_buffer_create(queue%handle, type, count_of(size), buffer%handle), stat, errmsg)
    end if
  end subroutine clrt_buffer_create

  ! buffer(first:last), in the same memory. A slice is released like any buffer.
  subroutine clrt_slice(buffer, first, last, slice, stat, errmsg)
    class(clrt_buffer), intent(in) :: buffer
    class(*), intent(in) :: first, last
    class(clrt_buffer), intent(out) :: slice
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_size_t) :: before, size

    before = max(count_of(first), 0_c_size_t) - 1
    size = max(count_of(last), -1_c_size_t) - before
    if (before < 0 .or. size < 0 .or. count_of(last) > clrt_size(buffer)) then
      call refuse('clrt_slice', &
                  'a slice needs 1 <= first <= last + 1, and last <= the size', stat, errmsg)
    else
      call report(c_slice(buffer%handle, before, size, slice%handle), stat, errmsg)
    end if
  end subroutine clrt_slice

  ! These two give 0 for a buffer that has not been made.
  pure integer(int64) function clrt_size(buffer)
    class(clrt_buffer), intent(in) :: buffer

    clrt_size = c_size(buffer%handle)
  end function clrt_size

  pure integer(c_int) function clrt_type_of(buffer)
    class(clrt_buffer), intent(in) :: buffer

    clrt_type_of = c_type(buffer%handle)
  end function clrt_type_of

  subroutine clrt_copy(queue, source, destination, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    class(clrt_buffer), intent(in) :: source, destination
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(c_copy(queue%handle, source%handle, destination%handle), stat, errmsg)
  end subroutine clrt_copy

  subroutine clrt_duplicate(queue, source, duplicate, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    class(clrt_buffer), intent(in) :: source
    class(clrt_buffer), intent(out) :: duplicate
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(c_duplicate(queue%handle, source%handle, duplicate%handle), stat, errmsg)
  end subroutine clrt_duplicate

  ! buffer = eoshift(buffer, -distance, gap), in place. `gap` has the buffer's type.
  subroutine clrt_shift(queue, buffer, distance, gap, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    class(clrt_buffer), intent(in) :: buffer
    integer, intent(in) :: distance
    class(*), intent(in), optional, target :: gap
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_array) :: filler

    filler = c_array(c_null_ptr, 1, clrt_type_of(buffer))
    if (present(gap)) filler = single(gap)
    if (filler%type /= clrt_type_of(buffer)) then
      call refuse('clrt_shift', "the gap has another type than the buffer", stat, errmsg)
    else
      call report(c_shift(queue%handle, buffer%handle, int(distance, c_int64_t), filler%data), &
                  stat, errmsg)
    end if
  end subroutine clrt_shift

  subroutine release_context(context)
    type(clrt_context), intent(inout) :: context

    call let_go(context%handle, c_context_release)
  end subroutine release_context

  subroutine release_queue(queue)
    type(clrt_queue), intent(inout) :: queue

    call let_go(queue%handle, c_queue_release)
  end subroutine release_queue

  impure elemental subroutine release_buffer(buffer)
    class(clrt_buffer), intent(inout) :: buffer

    if (.not. buffer%is_record) call let_go(buffer%handle, c_buffer_release)
  end subroutine release_buffer
end module clrt_runtime
