#pragma once

#include <string>

#include "tool/files/file_error.hpp"

namespace clrt::test {

/// The message of the FileError that `action` throws.
template <class Action>
std::string error_text(Action action) {
  try {
    action();
  } catch (const tool::FileError& error) {
    return error.what();
  }
  return "(no error)";
}

}  // namespace clrt::test
