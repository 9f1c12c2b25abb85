! Loops that a kernel stops, and values from inside them. clrt/flow/step.cl has the kernels' side.
module clrt_loops
  use clrt_boundary
  use clrt_runtime
  use clrt_kernels
  implicit none
  private
  public :: clrt_loop_result, clrt_step_log, clrt_loop_body, clrt_log_reader
  public :: clrt_run_until, clrt_step_log_create, clrt_step_log_record, clrt_release

  type, bind(c) :: clrt_loop_result
    integer(c_int32_t) :: end = clrt_loop_step_limit
    integer(c_int64_t) :: steps = 0  ! exactly how many took effect
  end type clrt_loop_result

  abstract interface
    ! Enqueues one step. Any `stat` but 0 ends the loop, and becomes its own.
    subroutine clrt_loop_body(step, stat)
      import
      type(clrt_step), intent(in) :: step
      integer, intent(out) :: stat
    end subroutine clrt_loop_body

    ! Gets each record once and in order, while the device works on later steps.
    subroutine clrt_log_reader(step, record)
      import
      integer(int64), intent(in) :: step
      real(real64), intent(in) :: record(:)
    end subroutine clrt_log_reader
  end interface

  ! These two are what C hands back to its callbacks.
  type :: body_call
    procedure(clrt_loop_body), pointer, nopass :: body
  end type body_call

  type :: reader_call
    procedure(clrt_log_reader), pointer, nopass :: reader
    integer :: type, size
  end type reader_call

  type :: clrt_step_log
    type(c_ptr) :: handle = c_null_ptr
    type(reader_call), pointer, private :: reading => null()
  end type clrt_step_log

  interface clrt_release
    module procedure release_log
  end interface clrt_release

  type, bind(c) :: c_loop_options
    integer(c_size_t) :: struct_size = 0
    integer(c_int32_t) :: wait = 0
    real(c_double) :: timeout_seconds = 0
    type(c_funptr) :: progress = c_null_funptr
  end type c_loop_options

  procedure(c_release), bind(c, name='clrt_step_log_release') :: c_log_release

  interface
    integer(c_int32_t) function c_run_until(queue, max_steps, body, user, result, options) &
        bind(c, name='clrt_run_until')
      import
      type(c_ptr), value :: queue, user
      integer(c_int64_t), value :: max_steps
      type(c_funptr), value :: body
      type(clrt_loop_result), intent(inout) :: result
      type(c_loop_options), intent(in) :: options
    end function c_run_until

    integer(c_int32_t) function c_log_create(queue, type, size, reader, user, log) &
        bind(c, name='clrt_step_log_create')
      import
      type(c_ptr), value :: queue, user
      integer(c_int32_t), value :: type
      integer(c_size_t), value :: size
      type(c_funptr), value :: reader
      type(c_ptr), intent(inout) :: log
    end function c_log_create

    integer(c_int32_t) function c_log_record(log, step, record) bind(c, name='clrt_step_log_record')
      import
      type(c_ptr), value :: log, step
      type(c_ptr), intent(inout) :: record
    end function c_log_record
  end interface

contains

  ! Calls `body` for one step after another, until a kernel calls clrt_stop(). `timeout` is in
  ! seconds, and with `sleep` the waits leave the core free. Blocks.
  subroutine clrt_run_until(queue, max_steps, body, result, timeout, sleep, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    class(*), intent(in) :: max_steps
    procedure(clrt_loop_body) :: body
    type(clrt_loop_result), intent(out) :: result
    real(real64), intent(in), optional :: timeout
    logical, intent(in), optional :: sleep
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(body_call), target :: stepping
    type(c_loop_options) :: options

    if (count_of(max_steps) < 0) then
      call refuse('clrt_run_until', 'max_steps is negative, or no integer', stat, errmsg)
      return
    end if
    stepping%body => body
    options%struct_size = c_sizeof(options)
    options%wait = flag_of(sleep)
    if (present(timeout)) options%timeout_seconds = timeout
    call report(c_run_until(queue%handle, count_of(max_steps), c_funloc(call_body), &
                            c_loc(stepping), result, options), stat, errmsg)
  end subroutine clrt_run_until

  integer(c_int32_t) function call_body(step, index, user) bind(c, name='')
    type(c_ptr), value :: step, user
    integer(c_int64_t), value :: index
    type(body_call), pointer :: stepping
    integer :: stat

    call c_f_pointer(user, stepping)
    call stepping%body(clrt_step(step, index + 1), stat)
    call_body = int(stat, c_int32_t)
  end function call_body

  ! Of records that are `size` elements each, of a type that a real64 holds exactly.
  subroutine clrt_step_log_create(queue, type, size, reader, log, stat, errmsg)
    type(clrt_queue), intent(in) :: queue
    integer(c_int), intent(in) :: type
    integer, intent(in) :: size
    procedure(clrt_log_reader) :: reader
    type(clrt_step_log), intent(out) :: log
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    if (size < 1 .or. all(type /= [clrt_int32, clrt_float32, clrt_float64])) then
      call refuse('clrt_step_log_create', &
                  'a record is at least one int32, float32 or float64', stat, errmsg)
      return
    end if
    allocate (log%reading)
    log%reading%reader => reader
    log%reading%type = type
    log%reading%size = size
    call report(c_log_create(queue%handle, type, int(size, c_size_t), c_funloc(call_reader), &
                             c_loc(log%reading), log%handle), stat, errmsg)
    if (failed(stat)) deallocate (log%reading)
  end subroutine clrt_step_log_create

  integer(c_int32_t) function call_reader(index, record, user) bind(c, name='')
    integer(c_int64_t), value :: index
    type(c_ptr), value :: record, user
    type(reader_call), pointer :: reading
    integer(int32), pointer :: integers(:)
    real(real32), pointer :: floats(:)
    real(real64), pointer :: doubles(:)

    call c_f_pointer(user, reading)
    select case (reading%type)
    case (clrt_int32)
      call c_f_pointer(record, integers, [reading%size])
      call reading%reader(index + 1, real(integers, real64))
    case (clrt_float32)
      call c_f_pointer(record, floats, [reading%size])
      call reading%reader(index + 1, real(floats, real64))
    case default
      call c_f_pointer(record, doubles, [reading%size])
      call reading%reader(index + 1, doubles)
    end select
    call_reader = clrt_ok
  end function call_reader

  ! This step's record, which the step must write. It is a slice, and lasts until the step ends.
  subroutine clrt_step_log_record(log, step, record, stat, errmsg)
    type(clrt_step_log), intent(in) :: log
    type(clrt_step), intent(in) :: step
    class(clrt_buffer), intent(out) :: record
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    record%is_record = .true.
    call report(c_log_record(log%handle, step%handle, record%handle), stat, errmsg)
  end subroutine clrt_step_log_record

  subroutine release_log(log)
    type(clrt_step_log), intent(inout) :: log

    call let_go(log%handle, c_log_release)
    if (associated(log%reading)) deallocate (log%reading)
  end subroutine release_log
end module clrt_loops
