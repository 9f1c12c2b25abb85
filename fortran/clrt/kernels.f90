! Kernels in OpenCL C, and their launches.
module clrt_kernels
  use clrt_boundary
  use clrt_runtime
  implicit none
  private
  public :: clrt_kernel, clrt_step, clrt_argument
  public :: clrt_kernel_create, clrt_arg, clrt_launch, clrt_release

  type :: clrt_kernel
    type(c_ptr) :: handle = c_null_ptr
  end type clrt_kernel

  ! The argument for a kernel's CLRT_STEP. It is valid during the call of the body that got it.
  type :: clrt_step
    type(c_ptr) :: handle = c_null_ptr
    integer(int64) :: number = 0
  end type clrt_step

  type :: clrt_argument
    private
    type(c_ptr) :: buffer = c_null_ptr, step = c_null_ptr
    integer(int64) :: bits = 0  ! a number's, from the first byte
    integer(c_int32_t) :: type = 0
  end type clrt_argument

  ! Compiles a text, or an array of lines, and takes the kernel of this name from it. Blocks.
  interface clrt_kernel_create
    module procedure kernel_of_text, kernel_of_lines
  end interface clrt_kernel_create

  interface clrt_arg
    module procedure buffer_argument, step_argument
    module procedure int32_argument, int64_argument, real32_argument, real64_argument
  end interface clrt_arg

  interface clrt_release
    module procedure release_kernel
  end interface clrt_release

  type, bind(c) :: c_argument
    type(c_ptr) :: buffer, step, value
    integer(c_size_t) :: local_size
    integer(c_int32_t) :: type
  end type c_argument

  procedure(c_release), bind(c, name='clrt_kernel_release') :: c_kernel_release

  interface
    integer(c_int32_t) function c_kernel_create(context, source, name, kernel) &
        bind(c, name='clrt_kernel_create')
      import
      type(c_ptr), value :: context
      character(kind=c_char), intent(in) :: source(*), name(*)
      type(c_ptr), intent(inout) :: kernel
    end function c_kernel_create

    integer(c_int32_t) function c_launch(queue, kernel, work_items, group_size, arguments, count) &
        bind(c, name='clrt_launch')
      import
      type(c_ptr), value :: queue, kernel
      integer(c_size_t), value :: work_items, group_size, count
      type(c_argument), intent(in) :: arguments(*)
    end function c_launch
  end interface

contains

  subroutine kernel_of_text(context, source, name, kernel, stat, errmsg)
    type(clrt_context), intent(in) :: context
    character(*), intent(in) :: source, name
    type(clrt_kernel), intent(out) :: kernel
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call report(c_kernel_create(context%handle, c_text(source), c_text(name), kernel%handle), &
                stat, errmsg)
  end subroutine kernel_of_text

  subroutine kernel_of_lines(context, source, name, kernel, stat, errmsg)
    type(clrt_context), intent(in) :: context
    character(*), intent(in) :: source(:), name
    type(clrt_kernel), intent(out) :: kernel
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: text
    integer :: line

    text = ''
    do line = 1, size(source)
      text = text // trim(source(line)) // c_new_line
    end do
    call kernel_of_text(context, text, name, kernel, stat, errmsg)
  end subroutine kernel_of_lines

  ! Launches exactly `work_items`, or with a `group_size` enough whole groups to cover them.
  subroutine clrt_launch(queue, kernel, work_items, arguments, group_size, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    type(clrt_kernel), intent(in) :: kernel
    class(*), intent(in) :: work_items
    type(clrt_argument), intent(in), target :: arguments(:)
    integer, intent(in), optional :: group_size
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_argument) :: described(size(arguments))
    integer(c_size_t) :: group
    integer :: i

    group = 0
    if (present(group_size)) group = group_size
    if (count_of(work_items) < 0 .or. group < 0) then
      call refuse('clrt_launch', &
                  'the work-items or the group size are negative, or no integer', stat, errmsg)
      return
    end if
    do i = 1, size(arguments)
      described(i) = c_argument(arguments(i)%buffer, arguments(i)%step, c_null_ptr, 0, &
                                arguments(i)%type)
      if (arguments(i)%type /= 0) then
        described(i)%value = c_loc(arguments(i)%bits)
      else if (.not. (c_associated(arguments(i)%buffer) .or. c_associated(arguments(i)%step))) then
        call refuse('clrt_launch', "a kernel's argument has not been made", stat, errmsg)
        return
      end if
    end do
    call report(c_launch(queue%handle, kernel%handle, count_of(work_items), group, described, &
                         size(described, kind=c_size_t)), stat, errmsg)
  end subroutine clrt_launch

  pure type(clrt_argument) function buffer_argument(buffer) result(argument)
    class(clrt_buffer), intent(in) :: buffer

    argument%buffer = buffer%handle
  end function buffer_argument

  pure type(clrt_argument) function step_argument(step) result(argument)
    type(clrt_step), intent(in) :: step

    argument%step = step%handle
  end function step_argument

  pure type(clrt_argument) function int32_argument(number) result(argument)
    integer(int32), intent(in) :: number

    argument = clrt_argument(bits=transfer([number, number], 0_int64), type=clrt_int32)
  end function int32_argument

  pure type(clrt_argument) function int64_argument(number) result(argument)
    integer(int64), intent(in) :: number

    argument = clrt_argument(bits=number, type=clrt_int64)
  end function int64_argument

  pure type(clrt_argument) function real32_argument(number) result(argument)
    real(real32), intent(in) :: number

    argument = clrt_argument(bits=transfer([number, number], 0_int64), type=clrt_float32)
  end function real32_argument

  pure type(clrt_argument) function real64_argument(number) result(argument)
    real(real64), intent(in) :: number

    argument = clrt_argument(bits=transfer(number, 0_int64), type=clrt_float64)
  end function real64_argument

  subroutine release_kernel(kernel)
    type(clrt_kernel), intent(inout) :: kernel

    call let_go(kernel%handle, c_kernel_release)
  end subroutine release_kernel
end module clrt_kernels
