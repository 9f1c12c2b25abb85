#include <csignal>
#include <exception>
#include <new>
#include <variant>

#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "cli/devices_command.hpp"
#include "cli/join_command.hpp"
#include "cli/solve_command.hpp"
#include "io/output_file.hpp"

namespace clrt::cli {
namespace {

enum ExitStatus { success = 0, failure = 1, wrong_usage = 2 };

void run(const Information& information) { print(information.text); }

ExitStatus dispatch(int argc, const char* const* argv) {
  try {
    std::visit([](const auto& command) { run(command); }, parse_arguments(argc, argv));
    return success;
  } catch (const io::ClosedPipe&) {
    return success;  // The reader has all that it wants.
  } catch (const UsageError& error) {
    report_error(std::string{error.what()} + "\nSee 'clrt --help' or 'clrt COMMAND --help'.");
    return wrong_usage;
  } catch (const std::bad_alloc&) {
    report_error("out of host memory");
    return failure;
  } catch (const std::exception& error) {
    report_error(error.what());
    return failure;
  }
}

}  // namespace
}  // namespace clrt::cli

int main(int argc, char** argv) {
  // A closed pipe and a file size limit then fail the write, and do not kill the process.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  return clrt::cli::dispatch(argc, argv);
}
