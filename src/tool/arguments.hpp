#pragma once

#include <stdexcept>

#include "tool/options.hpp"

namespace clrt::tool {

/// The command line is wrong, whatever the files hold.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws UsageError.
Command parse_arguments(int argc, const char* const* argv);

}  // namespace clrt::tool
