module join_test
  use harness
  implicit none
  private
  public :: test_joins

contains

  subroutine test_joins()
    integer(int64) :: probe(300), build(200)
    integer, allocatable :: left(:), right(:), expected(:, :)
    type(clrt_buffer) :: far
    integer :: kind

    probe = drawn(size(probe), 250) - 100
    build = drawn(size(build), 250) - 100
    do kind = clrt_join_inner, clrt_join_anti
      call clrt_join(queue, probe, build, left, right, kind, ordered=.true.)
      call join_by_loops(probe, build, kind, expected)
      call expect(are_equal(left, expected(1, :)), 'the probe rows are those of nested loops')
      if (kind < clrt_join_semi) then
        call expect(are_equal(right, expected(2, :)), 'the build rows are those of nested loops')
      else
        call expect(size(right) == 0, 'a semi or an anti join has no build rows')
      end if
    end do
    call clrt_join(queue, probe(:0), build, left, right)
    call expect(size(left) + size(right) == 0, 'no keys give no pairs')

    call clrt_join(queue, probe, build, left, right, kind=6, stat=stat, errmsg=errmsg)
    call expect_refusal('6 is no clrt_join_kind')
    call clrt_upload(queue, [huge(0_int32)], far)
    call clrt_download_rows(queue, far, left, stat, errmsg)
    call expect_refusal('past the largest')
    call clrt_release(far)
  end subroutine test_joins

  logical function are_equal(one, other)
    integer, intent(in) :: one(:), other(:)

    are_equal = size(one) == size(other)
    if (are_equal) are_equal = all(one == other)
  end function are_equal

  ! In the order of an ordered join.
  subroutine join_by_loops(probe, build, kind, pairs)
    integer(int64), intent(in) :: probe(:), build(:)
    integer, intent(in) :: kind
    integer, allocatable, intent(out) :: pairs(:, :)
    integer :: p, b

    allocate (pairs(2, 0))
    do p = 1, size(probe)
      do b = 1, size(build)
        if (probe(p) == build(b) .and. kind < clrt_join_semi) call add(p, b)
      end do
      if (any(build == probe(p))) then
        if (kind == clrt_join_semi) call add(p, 0)
      else if (any(kind == [clrt_join_left, clrt_join_full, clrt_join_anti])) then
        call add(p, 0)
      end if
    end do
    if (all(kind /= [clrt_join_right, clrt_join_full])) return
    do b = 1, size(build)
      if (all(probe /= build(b))) call add(0, b)
    end do

  contains

    subroutine add(probe_row, build_row)
      integer, intent(in) :: probe_row, build_row

      pairs = reshape([pairs, probe_row, build_row], [2, size(pairs, 2) + 1])
    end subroutine add
  end subroutine join_by_loops
end module join_test
