// The updates that conjugate gradients needs beside the public ones, on the terms of vector.hpp.
#pragma once

#include "clrt/linalg/vector.hpp"

namespace clrt::detail {

/// y = x + b y
void xpby(Queue& queue, const RawView& x, const Expression& b, const RawView& y,
          Statements then = {});

/// x /= a, which works where 1 / a would overflow
void divide_by(Queue& queue, const RawView& x, const Expression& a);

/// z = x / y, element by element
void divide(Queue& queue, const RawView& x, const RawView& y, const RawView& z, Statements then);

}  // namespace clrt::detail
