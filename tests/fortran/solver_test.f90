module solver_test
  use harness
  implicit none
  private
  public :: test_solvers

  integer, parameter :: n = 30

contains

  subroutine test_solvers()
    call test_each_operator()
    call test_wrong_statements()
    call test_conjugate_gradients()
    call test_bicgstab_over_buffers()
  end subroutine test_solvers

  subroutine test_each_operator()
    type(clrt_buffer) :: x, y, z
    type(clrt_scalar) :: s, t
    real(real64) :: h(n), found(n), expected(n), number

    h = drawn(n, 7) + 1
    call clrt_upload(queue, h, x)
    call clrt_upload(queue, 4.0_real64, s)
    call clrt_duplicate(queue, x, y)
    call clrt_duplicate(queue, x, z)
    call clrt_duplicate(queue, s, t)
    call clrt_evaluate(queue, [ &
      clrt_assign(y, (1 + x) * (2.0 + x) - (3d0 + x) / s + (-x + 4_int64) * (5.0 - x) * (6d0 - x) + &
                     (7 * x) * (8.0 * x) + 9d0 * x + 10 / x + 11.0 / x - 12d0 / (-x) + &
                     clrt_sqrt(clrt_abs(x - 3)) + clrt_min(x, s) * clrt_max(2.5, x)), &
      clrt_assign(z, clrt_where(x < s .and. x > 1, 1, 0) + clrt_where(x <= s, 2, 0) + &
                     clrt_where(x >= 6 .or. x == 2, 4, 0) + clrt_where(.not. x /= s, 8, 0)), &
      clrt_set(t, clrt_dot(x, x / s) / clrt_nrm2(x))])

    expected = (1 + h) * (2 + h) - (3 + h) / 4 + (4 - h) * (5 - h) * (6 - h) + (7 * h) * (8 * h) + &
               9 * h + 33 / h + sqrt(abs(h - 3)) + min(h, 4d0) * max(2.5d0, h)
    call clrt_download(queue, y, found)
    call expect(all(abs(found - expected) < 1d-10), 'arithmetic is as on the host')
    expected = merge(1, 0, h < 4 .and. h > 1) + merge(2, 0, h <= 4) + &
               merge(4, 0, h >= 6 .or. h == 2) + merge(8, 0, h == 4)
    call clrt_download(queue, z, found)
    call expect(all(found == expected), 'conditions are as on the host')
    call clrt_download(queue, t, number)
    call expect(abs(number - dot_product(h, h / 4) / norm2(h)) < 1d-12, 'sums are as on the host')
    call clrt_release(x)
    call clrt_release(y)
    call clrt_release(z)
    call clrt_release(s)
    call clrt_release(t)
  end subroutine test_each_operator

  subroutine test_wrong_statements()
    type(clrt_scalar) :: s
    type(clrt_expression) :: long
    integer :: i

    call clrt_upload(queue, 1.0_real32, s)
    long = s + 1
    do i = 1, 40
      long = long + long
    end do
    call clrt_evaluate(queue, [clrt_set(s, long), clrt_set(s, 1)], stat, errmsg)
    call expect_refusal('128 terms')
    call clrt_evaluate(queue, [clrt_set(s, -(s + 'one'))], stat, errmsg)
    call expect_refusal('an operand is no')
    call clrt_evaluate(queue, [s + 1], stat, errmsg)
    call expect_refusal('no statement uses')
    call clrt_evaluate(queue, [clrt_stop_if(s > 1)], stat, errmsg)
    call expect_refusal('outside a loop')
    call clrt_release(s)
  end subroutine test_wrong_statements

  ! A band with a rising diagonal, both dense and as CSR arrays with the row of each entry.
  subroutine make_band(above, dense, offsets, rows, columns, values)
    real(real64), intent(in) :: above
    real(real64), intent(out) :: dense(n, n), values(3 * n - 2)
    integer, intent(out) :: offsets(n + 1), rows(3 * n - 2), columns(3 * n - 2)
    integer :: i, j

    rows = [((i, j = max(i - 1, 1), min(i + 1, n)), i = 1, n)]
    columns = [((j, j = max(i - 1, 1), min(i + 1, n)), i = 1, n)]
    values = merge(3d0 + rows, merge(above, -1d0, columns > rows), rows == columns)
    offsets = [(1 + count(rows < i), i = 1, n + 1)]
    dense = 0
    do i = 1, size(values)
      dense(rows(i), columns(i)) = values(i)
    end do
  end subroutine make_band

  subroutine test_conjugate_gradients()
    real(real64) :: dense(n, n), values(3 * n - 2), truth(n), b(n), x(n), history(2)
    real(real32) :: rough(n)
    integer :: offsets(n + 1), rows(3 * n - 2), columns(3 * n - 2)
    type(clrt_matrix) :: a, single
    type(clrt_solve_result) :: plain, solved

    call make_band(-1d0, dense, offsets, rows, columns, values)
    truth = drawn(n, 100)
    b = matmul(dense, truth)
    call clrt_matrix_from_triplets(queue, n, n, rows, columns, values, a)
    x = 0
    call clrt_solve(queue, a, b, x, plain, clrt_solve_options(tolerance=1d-13), history)
    call expect(plain%end == clrt_solve_converged .and. plain%residual <= 1d-13 .and. &
                all(abs(x - truth) < 1d-8), 'conjugate gradients finds the solution')
    call expect(abs(history(1) - 1) < 1d-12 .and. history(2) < 0.9, 'the history falls from 1')
    x = 0
    call clrt_solve(queue, a, b, x, solved, clrt_solve_options(tolerance=1d-13, jacobi=.true.))
    call expect(solved%steps < plain%steps, 'Jacobi saves steps')
    x = 0
    call clrt_solve(queue, a, b, x, solved, clrt_solve_options(max_steps=2))
    call expect(solved%end == clrt_solve_step_limit .and. solved%steps == 2, 'max_steps holds')
    call clrt_solve(queue, a, b, x, solved, clrt_solve_options(method=2), stat=stat, errmsg=errmsg)
    call expect_refusal('no such method')

    call clrt_matrix_from_csr(queue, n, n, offsets, columns, real(values, real32), single)
    rough = 0
    call clrt_solve(queue, single, real(b, real32), rough, solved)
    call expect(all(abs(rough - truth) < 0.1), 'it does so in single precision')
    call clrt_solve(queue, single, b, x, solved, stat=stat, errmsg=errmsg)
    call expect_refusal('the matrix is float32')
    call clrt_release(single)
    call clrt_matrix_from_triplets(queue, 2, 2, [1, 0], [1, 1], [1.0, 1.0], single, stat, errmsg)
    call expect_refusal('row_indices')
    call clrt_release(a)
  end subroutine test_conjugate_gradients

  subroutine test_bicgstab_over_buffers()
    real(real64) :: dense(n, n), values(3 * n - 2), truth(n), x(n)
    integer :: offsets(n + 1), rows(3 * n - 2), columns(3 * n - 2)
    type(clrt_buffer) :: csr(3)
    type(clrt_matrix) :: a
    type(clrt_solve_result) :: solved

    call make_band(2d0, dense, offsets, rows, columns, values)
    truth = drawn(n, 100)
    call clrt_upload(queue, offsets, csr(1))
    call clrt_upload(queue, columns, csr(2))
    call clrt_upload(queue, -values, csr(3))
    call clrt_matrix_over(queue, n, n, csr(1), csr(2), csr(3), a)
    x = 0
    call clrt_solve(queue, a, truth, x, solved)
    call expect(solved%end == clrt_solve_breakdown .and. &
                solved%breakdown == clrt_breakdown_curvature, 'a breakdown is named')

    call clrt_upload(queue, values, csr(3))
    call clrt_solve(queue, a, matmul(dense, truth), x, solved, &
                    clrt_solve_options(method=clrt_bicgstab, tolerance=1d-13))
    call expect(all(abs(x - truth) < 1d-8), 'BiCGStab solves with the new values')
    call clrt_release(csr)
    call clrt_release(a)
  end subroutine test_bicgstab_over_buffers
end module solver_test
