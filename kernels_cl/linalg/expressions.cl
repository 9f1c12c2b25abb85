// The words in which the host writes a call's expressions into a kernel. It defines:
//
//   Real              float or double
//   EACH_OPERAND(X)   X(kind, n) for each number, scalar and vector that the kernel names
//   and postfix programs, such as  LOAD(0) PUSH_DOT(0) INFIX(/) SET(1)
//
// Values stay arguments, so a kernel is compiled once for each shape of expression. The programs
// have no branches, so the compiler turns their stack into registers.
#ifndef CLRT_LINALG_EXPRESSIONS_CL
#define CLRT_LINALG_EXPRESSIONS_CL

#if REAL_BYTES == 8
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// clang-format off

// A kernel's last parameters, and the arguments that hand them on. Operand n is called a##n.
#define OPERANDS           EACH_OPERAND(DECLARE)
#define DECLARE(kind, n)   , DECLARE_##kind(n)
#define DECLARE_NUMBER(n)  Real a##n
#define DECLARE_INPUT(n)   global const Real* a##n, ulong a##n##_offset
#define DECLARE_OUTPUT(n)  global Real* a##n, ulong a##n##_offset
#define DECLARE_SCALAR(n)  DECLARE_INPUT(n)
#define DECLARE_TARGET(n)  DECLARE_OUTPUT(n)

#define OPERAND_ARGUMENTS  EACH_OPERAND(HAND_ON)
#define HAND_ON(kind, n)   , HAND_ON_##kind(n)
#define HAND_ON_NUMBER(n)  a##n
#define HAND_ON_INPUT(n)   a##n, a##n##_offset
#define HAND_ON_OUTPUT(n)  HAND_ON_INPUT(n)
#define HAND_ON_SCALAR(n)  HAND_ON_INPUT(n)
#define HAND_ON_TARGET(n)  HAND_ON_INPUT(n)

// Loads the scalars, and declares the stack. A program starts at `top` = 0.
#define OPEN_OPERANDS   EACH_OPERAND(OPEN) Real stack[STACK_SIZE]
#define OPEN(kind, n)   OPEN_##kind(n)
#define OPEN_NUMBER(n)  const Real value##n = a##n;
#define OPEN_INPUT(n)
#define OPEN_OUTPUT(n)
#define OPEN_SCALAR(n)  Real value##n = AT(n, 0);
#define OPEN_TARGET(n)  OPEN_SCALAR(n)

#define AT(n, index)  a##n[a##n##_offset + index]

// Scalar programs.
#define LOAD(n)       stack[top++] = value##n;
#define PUSH_DOT(k)   stack[top++] = sums[k];
#define PUSH_NORM(k)  stack[top++] = norm_of(&sums[k]);
#define PREFIX(f)     stack[top - 1] = f(stack[top - 1]);
#define INFIX(op)     --top; stack[top - 1] = stack[top - 1] op stack[top];
#define SET(n)        AT(n, 0) = value##n = stack[--top];
#define STOP_IF()     if (stack[--top]) clrt_stop();

// Programs for element `i`. `result` is what the kernel makes there.
#define ELEMENT(n)    stack[top++] = AT(n, i);
#define RESULT()      stack[top++] = result;
#define STORE(n)      AT(n, i) = result;
#define ADD_DOT(k)    top -= 2; sums[k] += stack[top] * stack[top + 1];
#define ADD_NORM(k)   add_square(&sums[k], stack[--top]);

// clang-format on

#endif
