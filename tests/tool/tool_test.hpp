#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <ostream>
#include <string>

#include "tool/scratch_directory.hpp"

namespace clrt::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;

  bool operator==(const Outcome&) const = default;
};

inline std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "status " << outcome.status << "\nout: " << outcome.out.substr(0, 2000)
                << "\nerr: " << outcome.err;
}

/// Success, with nothing on standard error.
inline Outcome prints(const std::string& out) { return {0, out, ""}; }
inline Outcome fails(const std::string& message) { return {1, "", "clrt: " + message + '\n'}; }

inline testing::AssertionResult contains(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << part << "\" is not in:\n" << text;
}

/// Runs the real binary in a directory of its own.
class ToolTest : public testing::Test {
 protected:
  /// Runs a shell command, in which `clrt` is the tool.
  Outcome shell(const std::string& command) const {
    const std::string script = "cd '" + files.path() + "' && PATH='" CLRT_TOOL_DIR "':$PATH && { " +
                               command + "; } </dev/null >'" + streams_.path("out") + "' 2>'" +
                               streams_.path("err") + "'";
    const int status = std::system(script.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, streams_.read("out"),
            streams_.read("err")};
  }

  void write_inputs(const std::string& left, const std::string& right) const {
    files.write("l.csv", left);
    files.write("r.csv", right);
  }

  Outcome join(const std::string& left, const std::string& right,
               const std::string& options) const {
    write_inputs(left, right);
    return shell("clrt join l.csv r.csv " + options);
  }

  ScratchDirectory files;

 private:
  ScratchDirectory streams_;
};

}  // namespace clrt::test
