module harness
  use, intrinsic :: iso_fortran_env, only: int32, int64, real32, real64
  use clrt
  implicit none

  type(clrt_context) :: context
  type(clrt_queue) :: queue
  integer :: failures = 0
  ! For the call that `expect_refusal` follows.
  integer :: stat = clrt_ok
  character(300) :: errmsg = ''

contains

  subroutine expect(holds, claim)
    logical, intent(in) :: holds
    character(*), intent(in) :: claim

    if (holds) return
    failures = failures + 1
    print '(2a)', 'It does not hold that ', claim
  end subroutine expect

  subroutine expect_refusal(words, status)
    character(*), intent(in) :: words
    integer, intent(in), optional :: status
    integer :: wanted

    wanted = clrt_invalid_argument
    if (present(status)) wanted = status
    call expect(stat == wanted .and. index(errmsg, words) > 0, &
                'a call fails with "' // words // '": it says "' // trim(errmsg) // '"')
    stat = clrt_ok
    errmsg = ''
  end subroutine expect_refusal

  ! The same numbers from 0 to `limit` - 1 on each run.
  function drawn(count, limit)
    integer, intent(in) :: count, limit
    integer :: drawn(count), i
    integer(int64), save :: state = 20261229

    do i = 1, count
      state = mod(state * 48271, 2147483647_int64)
      drawn(i) = mod(int(state), limit)
    end do
  end function drawn
end module harness
