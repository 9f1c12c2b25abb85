#include "clrt/runtime/program.hpp"

#include <regex>

#include "runtime/base/driver_info.hpp"
#include "runtime/base/text.hpp"
#include "runtime/context/context_state.hpp"
#include "runtime/launch/kernel_state.hpp"
#include "runtime/program/build_stack.hpp"
#include "runtime/program/command_line.hpp"
#include "runtime/program/compile.hpp"
#include "runtime/program/encoding.hpp"
#include "runtime/program/guard_check.hpp"
#include "runtime/program/source.hpp"

namespace clrt {

namespace {

constexpr std::string_view building = "build a program";

/// What the files under kernels_cl/ may use beyond OpenCL C 1.2.
std::string macros_of(const detail::Profile& profile) {
  BuildOptions traits;
  traits.define("CLRT_PTX", profile.ptx)
      .define("CLRT_SUB_GROUPS", profile.sub_groups != detail::SubGroups::none)
      .define("CLRT_SHUFFLES", profile.sub_groups == detail::SubGroups::shuffling)
      .define("CLRT_REQUIRED_SUB_GROUP", profile.required_sub_group)
      .define("CLRT_INT64_ATOMICS", profile.int64_atomics)
      .define("CLRT_FIXED_ADDRESSES", profile.fixed_addresses)
      .define("CLRT_PREFETCHES", profile.prefetches);
  return detail::raw_of(traits).macros;
}

/// NVIDIA's compiler describes a kernel without parameters in a way that its assembler cannot read.
std::string with_spare_parameters(std::string_view source) {
  const std::regex bare{R"((kernel\b[^;{}]{0,200}?\w\s*\()\s*(void\s*)?\))"};
  return std::regex_replace(std::string{source}, bare,
                            detail::concat("$1char ", detail::spare_parameter, ')'));
}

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
  const detail::Profile& profile = detail::profile_of(context);
  try {
    *this = detail::compile(context, profile, plain, options);
  } catch (const BuildError&) {
    // The fault may lie in the PTX of the library's files.
    if (profile.ptx == 0 || plain.find("clrt/") == std::string::npos) throw;
    *this = detail::compile(context, detail::state_of(context).profiles.bottom(), plain, options);
  }
}

Program detail::compile(const Context& context, const Profile& profile, std::string_view source,
                        const BuildOptions& options) {
  ContextState& shared = state_of(context);
  shared.check_usable(building);

  const std::string text =
      concat(macros_of(profile), raw_of(options).macros, expand_includes(source, "source"));
  const char* characters = text.c_str();
  const std::size_t length = text.size();
  cl_int status = CL_SUCCESS;
  auto handle = own(clCreateProgramWithSource(context.native(), 1, &characters, &length, &status));
  shared.check(status, building);

  shared.tally.add(&Counters::compiles);
  const CommandLine flags{raw_of(options).flags};
  with_stack_for(text, [&] {
    status = clBuildProgram(handle.get(), 1, &shared.device.native, flags.text(), nullptr, nullptr);
  });
  const Unowned<cl::Program> program{handle.get()};
  if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS ||
      status == CL_INVALID_BINARY) {
    const Unowned<cl::Device> device{shared.device.native};
    const std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device);
    if (log.find("Parsing error near '}'") != std::string::npos) {
      const std::string padded = with_spare_parameters(source);
      if (padded != source) return compile(context, profile, padded, options);
    }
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
