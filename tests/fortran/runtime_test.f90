module runtime_test
  use harness
  implicit none
  private
  public :: test_runtime

contains

  subroutine test_runtime()
    call test_each_type_and_rank()
    call test_sections_slices_and_shifts()
    call test_kernel_arguments()
    call test_refusals()
  end subroutine test_runtime

  ! Each array goes up in one rank, and comes down in the next.
  subroutine test_each_type_and_rank()
    type(clrt_buffer) :: b(9)
    integer(int32) :: numbers(24), ints(24)
    integer(int64) :: longs(24), long
    real(real32) :: f1(24), f2(4, 6), f3(2, 3, 4)
    real(real64) :: d1(24), d2(4, 6), d3(2, 3, 4)

    numbers = drawn(24, 1000)
    call clrt_upload(queue, numbers, b(1))
    call clrt_download(queue, b(1), ints)
    call clrt_upload(queue, ints * 2_int64**40, b(2))
    call clrt_download(queue, b(2), longs)
    call expect(all(longs == numbers * 2_int64**40), 'integers come back')
    call clrt_upload(queue, longs(5), b(3))
    call clrt_download(queue, b(3), long)
    call expect(long == longs(5) .and. clrt_type_of(b(3)) == clrt_int64, 'one number comes back')

    call clrt_upload(queue, real(numbers, real32), b(4))
    call clrt_download(queue, b(4), f2)
    call clrt_upload(queue, f2, b(5))
    call clrt_download(queue, b(5), f3)
    call clrt_upload(queue, f3, b(6))
    call clrt_download(queue, b(6), f1)
    call clrt_upload(queue, real(f1, real64), b(7))
    call clrt_download(queue, b(7), d2)
    call clrt_upload(queue, d2, b(8))
    call clrt_download(queue, b(8), d3)
    call clrt_upload(queue, d3, b(9))
    call clrt_download(queue, b(9), d1)
    call expect(all(d1 == numbers) .and. d3(2, 1, 2) == numbers(8), 'reals come back, by columns')
    call clrt_release(b)
    call expect(clrt_size(b(9)) == 0, 'a released buffer is as new')
  end subroutine test_each_type_and_rank

  subroutine test_sections_slices_and_shifts()
    type(clrt_buffer) :: whole, part, twin, none
    integer :: table(3, 8), row(8), nothing(0)

    table = reshape(drawn(24, 1000), shape(table))
    row = table(2, 8:1:-1)
    call clrt_upload(queue, table(2, 8:1:-1), whole)
    call clrt_slice(whole, 3, 7_int64, part)
    call clrt_duplicate(queue, part, twin)
    call clrt_shift(queue, twin, 2, gap=-5)
    call clrt_copy(queue, twin, part)
    call clrt_shift(queue, whole, -1)
    call clrt_finish(queue)
    call clrt_download(queue, whole, table(3, :))
    row(3:7) = eoshift(row(3:7), -2, -5)
    call expect(all(table(3, :) == eoshift(row, 1)), 'slices and shifts are as on the host')

    call clrt_upload(queue, nothing, none)
    call clrt_download(queue, none, nothing)
    call expect(clrt_size(none) == 0 .and. clrt_size(part) == 5, 'sizes are in elements')
    call clrt_release(whole)
    call clrt_release(part)
    call clrt_release(twin)
    call clrt_release(none)
  end subroutine test_sections_slices_and_shifts

  subroutine test_kernel_arguments()
    type(clrt_kernel) :: kernel
    type(clrt_buffer) :: seen, unmade
    real(real64) :: found(6)

    call clrt_kernel_create(context, &
      'kernel void f(global double* x, int a, long b, float c, double d) {' // new_line('a') // &
      '  const double all[] = {a, b, c, d, get_local_size(0), get_global_size(0)};' // &
      '  x[get_global_id(0)] = all[get_global_id(0)]; }', 'f', kernel)
    call clrt_buffer_create(queue, clrt_float64, 6, seen)
    call clrt_launch(queue, kernel, 5, [clrt_arg(seen), clrt_arg(-7), clrt_arg(2_int64**40), &
                     clrt_arg(0.5_real32), clrt_arg(0.1_real64)], group_size=3)
    call clrt_download(queue, seen, found)
    call expect(all(found == [real(real64) :: -7, 2_int64**40, 0.5, 0.1_real64, 3, 6]), &
                'a kernel gets each kind of number, and whole groups')

    call clrt_launch(queue, kernel, 1, [clrt_arg(unmade)], stat=stat, errmsg=errmsg)
    call expect_refusal('has not been made')
    call clrt_launch(queue, kernel, -1, [clrt_arg(seen)], stat=stat, errmsg=errmsg)
    call expect_refusal('negative')
    call clrt_release(seen)
    call clrt_release(kernel)
  end subroutine test_kernel_arguments

  subroutine test_refusals()
    type(clrt_context) :: missing
    type(clrt_queue) :: orphan
    type(clrt_buffer) :: three, other
    type(clrt_kernel) :: kernel
    integer :: two(2)
    real(real32) :: reals(3)

    errmsg = 'as it was'
    stat = -1
    call clrt_upload(queue, [1, 2, 3], three, stat, errmsg)
    call expect(stat == clrt_ok .and. errmsg == 'as it was', 'a success leaves errmsg alone')
    call clrt_context_create(missing, 'abacus', stat, errmsg)
    call expect_refusal('abacus', clrt_device_not_found)
    call clrt_queue_create(missing, orphan, stat, errmsg)
    call expect_refusal("'context' is null")
    call clrt_kernel_create(context, ['nonsense'], 'f', kernel, stat, errmsg)
    call expect_refusal('nonsense', clrt_build_error)
    call clrt_buffer_create(queue, clrt_int64, huge(0_int64), other, stat, errmsg)
    call expect_refusal('8 bytes', clrt_out_of_memory)
    call clrt_buffer_create(queue, clrt_int64, 1e6, other, stat, errmsg)
    call expect_refusal('no integer')
    call clrt_download(queue, three, two, stat, errmsg)
    call expect_refusal('3 elements')
    call clrt_download(queue, three, reals, stat, errmsg)
    call expect_refusal('the values are float32, and the buffer is int32')
    call clrt_download(queue, other, two, stat, errmsg)
    call expect_refusal('not made')
    call clrt_upload(queue, .true., other, stat, errmsg)
    call expect_refusal('no integer or real')
    call clrt_slice(three, 0, 2, other, stat, errmsg)
    call expect_refusal('1 <= first')
    call clrt_slice(three, 2, 4, other, stat, errmsg)
    call expect_refusal('last <= the size')
    call clrt_shift(queue, three, 1, 0.5, stat, errmsg)
    call expect_refusal('another type')
    call clrt_release(three)
  end subroutine test_refusals
end module runtime_test
