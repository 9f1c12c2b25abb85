#include <csignal>
#include <exception>
#include <new>
#include <variant>

#include "tool/arguments.hpp"
#include "tool/console.hpp"
#include "tool/devices/command.hpp"
#include "tool/files/output_file.hpp"
#include "tool/join/command.hpp"
#include "tool/solve/command.hpp"

namespace clrt::tool {
namespace {

enum ExitStatus { success = 0, failure = 1, wrong_usage = 2 };

void run(const Information& information) { print(information.text); }

ExitStatus dispatch(int argc, const char* const* argv) {
  try {
    std::visit([](const auto& command) { run(command); }, parse_arguments(argc, argv));
    return success;
  } catch (const ClosedPipe&) {
    return success;  // The reader has all that it wants.
  } catch (const UsageError& error) {
    report_error(std::string{error.what()} + "\nSee 'clrt --help' or 'clrt COMMAND --help'.");
    return wrong_usage;
  } catch (const std::bad_alloc&) {
    report_error("out of host memory; the files are held whole, so split them or free some");
    return failure;
  } catch (const std::exception& error) {
    report_error(error.what());
    return failure;
  }
}

}  // namespace
}  // namespace clrt::tool

int main(int argc, char** argv) {
  // A closed pipe and a file size limit then fail the write, and do not kill the process.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  return clrt::tool::dispatch(argc, argv);
}
