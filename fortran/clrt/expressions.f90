! Arithmetic on device scalars and vectors. Writing an expression computes nothing: it lists terms
! in postfix order, for clrt_evaluate or clrt_multiply. An operand is a buffer, a scalar, a number
! or an expression.
module clrt_expressions
  use clrt_boundary
  use clrt_runtime
  implicit none
  private
  public :: clrt_expression, clrt_set, clrt_assign, clrt_stop_if
  public :: clrt_dot, clrt_nrm2, clrt_sqrt, clrt_abs, clrt_min, clrt_max, clrt_where
  public :: operator(+), operator(-), operator(*), operator(/)
  public :: operator(<), operator(<=), operator(>), operator(>=), operator(==), operator(/=)
  public :: operator(.and.), operator(.or.), operator(.not.)
  public :: c_term, terms_of  ! for clrt_solvers

  type, bind(c) :: c_term
    character(kind=c_char) :: function(16)
    type(c_ptr) :: buffer
    real(c_double) :: number
  end type c_term

  ! The terms are not allocatable, since gfortran would leak them in each array of statements.
  integer, parameter :: most_terms = 128

  ! A value, a condition or a statement. It refers to its buffers, and does not keep them.
  type, extends(clrt_operand) :: clrt_expression
    private
    integer :: count = 0  ! which goes on past most_terms
    logical :: has_wrong_operand = .false.
    type(c_term) :: terms(most_terms)
  end type clrt_expression

  interface operator(+)
    module procedure plus, integer_plus, real32_plus, real64_plus
  end interface
  interface operator(-)
    module procedure minus, integer_minus, real32_minus, real64_minus, negated
  end interface
  interface operator(*)
    module procedure times, integer_times, real32_times, real64_times
  end interface
  interface operator(/)
    module procedure over, integer_over, real32_over, real64_over
  end interface
  interface operator(<)
    module procedure below
  end interface
  interface operator(<=)
    module procedure at_most
  end interface
  interface operator(>)
    module procedure above
  end interface
  interface operator(>=)
    module procedure at_least
  end interface
  interface operator(==)
    module procedure equal
  end interface
  interface operator(/=)
    module procedure unequal
  end interface
  interface operator(.and.)
    module procedure both
  end interface
  interface operator(.or.)
    module procedure either
  end interface
  interface operator(.not.)
    module procedure opposite
  end interface

contains

  ! The terms of all statements, of which there may be none.
  subroutine terms_of(statements, terms, stat, errmsg)
    type(clrt_expression), intent(in), optional :: statements(:)
    type(c_term), allocatable, intent(out) :: terms(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer :: i

    if (present(stat)) stat = clrt_ok
    allocate (terms(0))
    if (.not. present(statements)) return
    do i = 1, size(statements)
      if (statements(i)%count > most_terms) then
        call refuse('read a statement', &
                    'a statement has over 128 terms; set a scalar to a part of it', stat, errmsg)
      else if (statements(i)%has_wrong_operand) then
        call refuse('read a statement', &
                    'an operand is no buffer, scalar, expression or number', stat, errmsg)
      else
        terms = [terms, statements(i)%terms(:statements(i)%count)]
      end if
    end do
  end subroutine terms_of

  subroutine apply(made, function, first, second, third)
    type(clrt_expression), intent(inout) :: made
    character(*), intent(in) :: function
    class(*), intent(in) :: first
    class(*), intent(in), optional :: second, third

    call add_operand(made, first)
    if (present(second)) call add_operand(made, second)
    if (present(third)) call add_operand(made, third)
    call add(made, function, c_null_ptr, 0.0_real64)
  end subroutine apply

  subroutine add_operand(made, operand)
    type(clrt_expression), intent(inout) :: made
    class(*), intent(in) :: operand
    integer :: last

    select type (operand)
    type is (clrt_expression)
      last = made%count + operand%count
      if (last <= most_terms) made%terms(made%count + 1:last) = operand%terms(:operand%count)
      made%count = min(last, most_terms + 1)
      made%has_wrong_operand = made%has_wrong_operand .or. operand%has_wrong_operand
    class is (clrt_scalar)
      call add(made, 'scalar', operand%handle, 0.0_real64)
    class is (clrt_buffer)
      call add(made, 'vector', operand%handle, 0.0_real64)
    type is (real(real64))
      call add(made, 'number', c_null_ptr, operand)
    type is (real(real32))
      call add(made, 'number', c_null_ptr, real(operand, real64))
    type is (integer(int64))
      call add(made, 'number', c_null_ptr, real(operand, real64))
    type is (integer(int32))
      call add(made, 'number', c_null_ptr, real(operand, real64))
    class default
      made%has_wrong_operand = .true.
    end select
  end subroutine add_operand

  subroutine add(made, function, buffer, number)
    type(clrt_expression), intent(inout) :: made
    character(*), intent(in) :: function
    type(c_ptr), intent(in) :: buffer
    real(real64), intent(in) :: number
    integer :: i

    made%count = made%count + 1
    if (made%count > most_terms) return
    made%terms(made%count) = c_term(c_null_char, buffer, number)
    do i = 1, len(function)
      made%terms(made%count)%function(i) = function(i:i)
    end do
  end subroutine add

  type(clrt_expression) function clrt_set(scalar, value) result(made)
    class(clrt_buffer), intent(in) :: scalar
    class(*), intent(in) :: value

    call apply(made, 'set', scalar, value)
  end function clrt_set

  type(clrt_expression) function clrt_assign(vector, value) result(made)
    class(clrt_buffer), intent(in) :: vector
    class(*), intent(in) :: value

    call apply(made, 'assign', vector, value)
  end function clrt_assign

  type(clrt_expression) function clrt_stop_if(condition) result(made)
    type(clrt_expression), intent(in) :: condition

    call apply(made, 'stop_if', condition)
  end function clrt_stop_if

  type(clrt_expression) function clrt_dot(x, y) result(made)
    class(*), intent(in) :: x, y

    call apply(made, 'dot', x, y)
  end function clrt_dot

  type(clrt_expression) function clrt_nrm2(x) result(made)
    class(clrt_operand), intent(in) :: x

    call apply(made, 'nrm2', x)
  end function clrt_nrm2

  type(clrt_expression) function clrt_sqrt(x) result(made)
    class(clrt_operand), intent(in) :: x

    call apply(made, 'sqrt', x)
  end function clrt_sqrt

  type(clrt_expression) function clrt_abs(x) result(made)
    class(clrt_operand), intent(in) :: x

    call apply(made, 'abs', x)
  end function clrt_abs

  type(clrt_expression) function clrt_min(x, y) result(made)
    class(*), intent(in) :: x, y

    call apply(made, 'min', x, y)
  end function clrt_min

  type(clrt_expression) function clrt_max(x, y) result(made)
    class(*), intent(in) :: x, y

    call apply(made, 'max', x, y)
  end function clrt_max

  type(clrt_expression) function clrt_where(condition, chosen, otherwise) result(made)
    type(clrt_expression), intent(in) :: condition
    class(*), intent(in) :: chosen, otherwise

    call apply(made, 'where', condition, chosen, otherwise)
  end function clrt_where

  type(clrt_expression) function plus(x, y) result(made)
    class(clrt_operand), intent(in) :: x
    class(*), intent(in) :: y

    call apply(made, '+', x, y)
  end function plus

  type(clrt_expression) function integer_plus(x, y) result(made)
    integer, intent(in) :: x
    class(clrt_operand), intent(in) :: y

    call apply(made, '+', x, y)
  end function integer_plus

  type(clrt_expression) function real32_plus(x, y) result(made)
    real(real32), intent(in) :: x
    class(clrt_operand), intent(in) :: y

    call apply(made, '+', x, y)
  end function real32_plus

  type(clrt_expression) function real64_plus(x, y) result(made)
    real(real64), intent(in) :: x
    class(clrt_operand), intent(in) :: y

    call apply(made, '+', x, y)
  end function real64_plus

  type(clrt_expression) function minus(x, y) result(made)
    class(clrt_operand), intent(in) :: x
    class(*), intent(in) :: y

    call apply(made, '-', x, y)
  end function minus

  type(clrt_expression) function integer_minus(x, y) result(made)
    integer, intent(in) :: x
    class(clrt_operand), intent(in) :: y

    call apply(made, '-', x, y)
  end function integer_minus

  type(clrt_expression) function real32_minus(x, y) result(made)
    real(real32), intent(in) :: x
    class(clrt_operand), intent(in) :: y

    call apply(made, '-', x, y)
  end function real32_minus

  type(clrt_expression) function real64_minus(x, y) result(made)
    real(real64), intent(in) :: x
    class(clrt_operand), intent(in) :: y

    call apply(made, '-', x, y)
  end function real64_minus

  type(clrt_expression) function times(x, y) result(made)
    class(clrt_operand), intent(in) :: x
    class(*), intent(in) :: y

    call apply(made, '*', x, y)
  end function times

  type(clrt_expression) function integer_times(x, y) result(made)
    integer, intent(in) :: x
    class(clrt_operand), intent(in) :: y

    call apply(made, '*', x, y)
  end function integer_times

  type(clrt_expression) function real32_times(x, y) result(made)
    real(real32), intent(in) :: x
    class(clrt_operand), intent(in) :: y

    call apply(made, '*', x, y)
  end function real32_times

  type(clrt_expression) function real64_times(x, y) result(made)
    real(real64), intent(in) :: x
    class(clrt_operand), intent(in) :: y

    call apply(made, '*', x, y)
  end function real64_times

  type(clrt_expression) function over(x, y) result(made)
    class(clrt_operand), intent(in) :: x
    class(*), intent(in) :: y

    call apply(made, '/', x, y)
  end function over

  type(clrt_expression) function integer_over(x, y) result(made)
    integer, intent(in) :: x
    class(clrt_operand), intent(in) :: y

    call apply(made, '/', x, y)
  end function integer_over

  type(clrt_expression) function real32_over(x, y) result(made)
    real(real32), intent(in) :: x
    class(clrt_operand), intent(in) :: y

    call apply(made, '/', x, y)
  end function real32_over

  type(clrt_expression) function real64_over(x, y) result(made)
    real(real64), intent(in) :: x
    class(clrt_operand), intent(in) :: y

    call apply(made, '/', x, y)
  end function real64_over

  type(clrt_expression) function negated(x) result(made)
    class(clrt_operand), intent(in) :: x

    call apply(made, 'negate', x)
  end function negated

  type(clrt_expression) function below(x, y) result(made)
    class(clrt_operand), intent(in) :: x
    class(*), intent(in) :: y

    call apply(made, '<', x, y)
  end function below

  type(clrt_expression) function at_most(x, y) result(made)
    class(clrt_operand), intent(in) :: x
    class(*), intent(in) :: y

    call apply(made, '<=', x, y)
  end function at_most

  type(clrt_expression) function above(x, y) result(made)
    class(clrt_operand), intent(in) :: x
    class(*), intent(in) :: y

    call apply(made, '>', x, y)
  end function above

  type(clrt_expression) function at_least(x, y) result(made)
    class(clrt_operand), intent(in) :: x
    class(*), intent(in) :: y

    call apply(made, '>=', x, y)
  end function at_least

  type(clrt_expression) function equal(x, y) result(made)
    class(clrt_operand), intent(in) :: x
    class(*), intent(in) :: y

    call apply(made, '==', x, y)
  end function equal

  type(clrt_expression) function unequal(x, y) result(made)
    class(clrt_operand), intent(in) :: x
    class(*), intent(in) :: y

    call apply(made, '!=', x, y)
  end function unequal

  type(clrt_expression) function both(x, y) result(made)
    type(clrt_expression), intent(in) :: x, y

    call apply(made, '&&', x, y)
  end function both

  type(clrt_expression) function either(x, y) result(made)
    type(clrt_expression), intent(in) :: x, y

    call apply(made, '||', x, y)
  end function either

  type(clrt_expression) function opposite(x) result(made)
    type(clrt_expression), intent(in) :: x

    call apply(made, '!', x)
  end function opposite
end module clrt_expressions
