// Data goes to standard output, and all else to standard error.
#pragma once

#include <iostream>
#include <string_view>

#include "tool/files/output_file.hpp"

namespace clrt::tool {

/// Unlike std::cout, it throws if the text cannot be written.
inline void print(std::string_view data) {
  OutputFile output{"-"};
  output.write(data);
  output.commit();
}

inline void warn(std::string_view message) { std::cerr << "clrt: warning: " << message << '\n'; }

/// The tool reads gzip, so a user may well expect it to write that too.
inline void warn_of_packed_name(const std::string& output) {
  if (output.ends_with(".gz")) warn(output + " is written as plain text; to pack it, pipe to gzip");
}

inline void report_error(std::string_view message) { std::cerr << "clrt: " << message << '\n'; }

}  // namespace clrt::tool
