#include "clrt/runtime/program.hpp"

#include "runtime/base/driver_info.hpp"
#include "runtime/base/text.hpp"
#include "runtime/context/context_state.hpp"
#include "runtime/launch/kernel_state.hpp"
#include "runtime/program/command_line.hpp"
#include "runtime/program/compile.hpp"
#include "runtime/program/encoding.hpp"
#include "runtime/program/guard_check.hpp"
#include "runtime/program/source.hpp"

namespace clrt {

namespace {

constexpr std::string_view building = "build a program";

}  // namespace

/// Refers to no Context, since a context caches the library's programs.
struct detail::ProgramState {
  Handle<cl_program> handle;
  std::uint64_t context;  // its serial number
  Device device;
  std::string kernel_names;  // separated by semicolons
};

Program::Program(const Context& context, std::string_view source, const BuildOptions& options) {
  const std::string plain = detail::plain_source(source, building);
  detail::check_includes(plain, building);
  detail::check_guards(plain);
  *this = detail::compile(context, plain, options);
}

Program detail::compile(const Context& context, std::string_view source,
                        const BuildOptions& options) {
  ContextState& shared = state_of(context);
  shared.check_usable(building);

  const std::string text = concat("#define CLRT_PTX ", shared.profile.ptx, '\n',
                                  raw_of(options).macros, expand_includes(source, "source"));
  const char* characters = text.c_str();
  const std::size_t length = text.size();
  cl_int status = CL_SUCCESS;
  auto handle = own(clCreateProgramWithSource(context.native(), 1, &characters, &length, &status));
  shared.check(status, building);

  shared.tally.add(&Counters::compiles);
  const CommandLine flags{raw_of(options).flags};
  status = clBuildProgram(handle.get(), 1, &shared.device.native, flags.text(), nullptr, nullptr);
  const Unowned<cl::Program> program{handle.get()};
  if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS ||
      status == CL_INVALID_BINARY) {
    const Unowned<cl::Device> device{shared.device.native};
    const std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device);
    throw BuildError(building, flags.rename_folders(relocate_messages(log, text)), status);
  }
  shared.check(status, building);

  return Internals::wrap<Program>(std::make_shared<ProgramState>(
      ProgramState{std::move(handle), shared.serial, shared.device,
                   query<CL_PROGRAM_KERNEL_NAMES>(program, building)}));
}

Kernel Program::kernel(std::string_view name) const {
  const detail::ProgramState& program = detail::state_of(*this);
  if ((';' + program.kernel_names + ';').find(detail::concat(';', name, ';')) ==
      std::string::npos) {
    std::string names;
    for (const char c : program.kernel_names) names += c == ';' ? ", " : std::string(1, c);
    throw InvalidArgument(
        "get a kernel", detail::concat("the program has no kernel '", name, "'; it has: ", names));
  }
  return detail::Internals::wrap<Kernel>(std::make_shared<detail::KernelState>(
      program.handle.get(), program.context, program.device, std::string{name}));
}

}  // namespace clrt
