! What the other modules need at their edge with C: errors, texts, sizes and addresses.
module clrt_boundary
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit, int32, int64, real32, real64
  use clrt_constants
  implicit none

  type, bind(c) :: c_array
    type(c_ptr) :: data
    integer(c_size_t) :: size
    integer(c_int32_t) :: type
  end type c_array

  abstract interface
    subroutine c_release(handle) bind(c)
      import
      type(c_ptr), value :: handle
    end subroutine c_release
  end interface

  interface
    type(c_ptr) function c_error_message() bind(c, name='clrt_error_message')
      import
    end function c_error_message

    integer(c_size_t) function c_length(text) bind(c, name='strlen')
      import
      type(c_ptr), value :: text
    end function c_length
  end interface

contains

  ! Hands on the status of a C call, with its message.
  subroutine report(status, stat, errmsg)
    integer(c_int32_t), intent(in) :: status
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    if (present(stat)) stat = status
    if (status /= clrt_ok) call fail(text_at(c_error_message()), present(stat), errmsg)
  end subroutine report

  subroutine refuse(operation, cause, stat, errmsg)
    character(*), intent(in) :: operation, cause
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    if (present(stat)) stat = clrt_invalid_argument
    call fail(operation // ': ' // cause, present(stat), errmsg)
  end subroutine refuse

  subroutine fail(message, is_handled, errmsg)
    character(*), intent(in) :: message
    logical, intent(in) :: is_handled
    character(*), intent(inout), optional :: errmsg

    if (present(errmsg)) errmsg = message
    if (is_handled) return
    write (error_unit, '(2a)') 'clrt: ', message
    flush (error_unit)
    error stop 1
  end subroutine fail

  ! Whether a call that took `stat` has failed. One that did not take it would have stopped.
  pure logical function failed(stat)
    integer, intent(in), optional :: stat

    failed = .false.
    if (present(stat)) failed = stat /= clrt_ok
  end function failed

  subroutine let_go(handle, release)
    type(c_ptr), intent(inout) :: handle
    procedure(c_release) :: release

    call release(handle)
    handle = c_null_ptr
  end subroutine let_go

  ! An optional flag, as C's int.
  pure integer(c_int) function flag_of(flag)
    logical, intent(in), optional :: flag

    flag_of = 0
    if (present(flag)) flag_of = merge(1, 0, flag)
  end function flag_of

  ! A size of either kind of integer. It is negative for anything else.
  pure integer(c_size_t) function count_of(number)
    class(*), intent(in) :: number

    count_of = -1
    select type (number)
    type is (integer(int32))
      count_of = number
    type is (integer(int64))
      count_of = number
    end select
  end function count_of

  pure function c_text(text)
    character(*), intent(in) :: text
    character(len_trim(text) + 1, c_char) :: c_text

    c_text = trim(text) // c_null_char
  end function c_text

  function text_at(address) result(text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)

    text = ''
    if (.not. c_associated(address)) return
    call c_f_pointer(address, letters, [c_length(address)])
    text = transfer(letters, repeat(' ', size(letters)))
  end function text_at

  ! These describe a contiguous target of any rank, which they take by sequence association.

  type(c_array) function int32_array(values, count) result(array)
    integer(int32), target :: values(*)
    integer(c_size_t), intent(in) :: count

    array = c_array(c_null_ptr, count, clrt_int32)
    if (count > 0) array%data = c_loc(values)
  end function int32_array

  type(c_array) function int64_array(values, count) result(array)
    integer(int64), target :: values(*)
    integer(c_size_t), intent(in) :: count

    array = c_array(c_null_ptr, count, clrt_int64)
    if (count > 0) array%data = c_loc(values)
  end function int64_array

  type(c_array) function real32_array(values, count) result(array)
    real(real32), target :: values(*)
    integer(c_size_t), intent(in) :: count

    array = c_array(c_null_ptr, count, clrt_float32)
    if (count > 0) array%data = c_loc(values)
  end function real32_array

  type(c_array) function real64_array(values, count) result(array)
    real(real64), target :: values(*)
    integer(c_size_t), intent(in) :: count

    array = c_array(c_null_ptr, count, clrt_float64)
    if (count > 0) array%data = c_loc(values)
  end function real64_array

  ! One target, as an array. Its type is 0 unless it is one of those four.
  type(c_array) function single(number) result(array)
    class(*), target :: number

    array = c_array(c_null_ptr, 1, 0)
    select type (number)
    type is (integer(int32))
      array = c_array(c_loc(number), 1, clrt_int32)
    type is (integer(int64))
      array = c_array(c_loc(number), 1, clrt_int64)
    type is (real(real32))
      array = c_array(c_loc(number), 1, clrt_float32)
    type is (real(real64))
      array = c_array(c_loc(number), 1, clrt_float64)
    end select
  end function single
end module clrt_boundary
