#include "c_api/boundary.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <new>
#include <span>

namespace clrt::c_api {
namespace {

/// Has no destructor, so calls that fail at exit can still use it.
thread_local std::array<char, 4096> latest_message;
thread_local std::uint64_t failure_count = 0;

constexpr std::string_view checking = "check the arguments";

clrt_status remember(clrt_status status, std::string_view message,
                     std::string_view function = {}) noexcept {
  std::size_t length = 0;
  if (function.starts_with("clrt_") && message.starts_with(checking)) {
    length = function.copy(latest_message.data(), function.size());
    message.remove_prefix(checking.size());
  }
  length += message.copy(latest_message.data() + length, latest_message.size() - 1 - length);
  latest_message[length] = '\0';
  ++failure_count;
  return status;
}

}  // namespace

clrt_status current_failure(std::string_view function) noexcept {
  try {
    throw;
  } catch (const CallbackFailure& failure) {
    return remember(failure.status, failure.message);
  } catch (const DeferredFailure& failure) {
    return status_of([&] { std::rethrow_exception(failure.error); }, failure.function);
  } catch (const DeviceNotFound& error) {
    return remember(CLRT_DEVICE_NOT_FOUND, error.what());
  } catch (const InvalidArgument& error) {
    return remember(CLRT_INVALID_ARGUMENT, error.what(), function);
  } catch (const OutOfMemory& error) {
    return remember(CLRT_OUT_OF_MEMORY, error.what());
  } catch (const Unsupported& error) {
    return remember(CLRT_UNSUPPORTED, error.what(), function);
  } catch (const DeviceLost& error) {
    return remember(CLRT_DEVICE_LOST, error.what());
  } catch (const BuildError& error) {
    return remember(CLRT_BUILD_ERROR, error.what());
  } catch (const std::bad_alloc&) {
    return remember(CLRT_OUT_OF_MEMORY, "allocate: the host is out of memory");
  } catch (const std::exception& error) {
    return remember(CLRT_ERROR, error.what());
  } catch (...) {
    return remember(CLRT_ERROR, "run a loop: a callback threw an unknown exception");
  }
}

std::uint64_t failures_so_far() noexcept { return failure_count; }

void refuse(std::string_view cause) { throw InvalidArgument(checking, cause); }

void copy_options(const void* given, std::size_t given_size, void* known, std::size_t known_size,
                  std::size_t first_size) {
  constexpr std::size_t most_bytes = 4096;
  if (given_size < first_size || given_size % sizeof(std::size_t) != 0 || given_size > most_bytes) {
    refuse("the options' struct_size is " + std::to_string(given_size) +
           "; set it to their sizeof");
  }
  const std::span bytes{static_cast<const unsigned char*>(given), given_size};
  const std::size_t shared = std::min(given_size, known_size);
  if (std::ranges::any_of(bytes.subspan(shared), [](unsigned char byte) { return byte != 0; })) {
    throw Unsupported(checking, "an option is set that this libclrt is too old for");
  }
  std::memcpy(known, given, shared);
}

ColumnType column_type(clrt_type type) {
  using enum ColumnType;
  return enumerator(type, "clrt_type", CLRT_INT8,
                    {int8, int16, int32, int64, uint8, uint16, uint32, uint64, float32, float64});
}

JoinKind join_kind(clrt_join_kind kind) {
  using enum JoinKind;
  return enumerator(kind, "clrt_join_kind", CLRT_JOIN_INNER,
                    {inner, left, right, full, semi, anti});
}

std::optional<std::chrono::steady_clock::duration> timeout_of(double seconds) {
  constexpr double century = 3.2e9;  // longer would overflow the clock
  if (!(seconds >= 0)) refuse("the timeout is negative, or not a number");
  if (seconds == 0) return {};
  return std::chrono::duration_cast<std::chrono::steady_clock::duration>(
      std::chrono::duration<double>{std::min(seconds, century)});
}

Wait wait_of(clrt_wait wait) {
  return enumerator(wait, "clrt_wait", CLRT_WAIT_DRIVER, {Wait::driver, Wait::sleep});
}

const detail::RawView& writable(const clrt_buffer* buffer, std::string_view parameter) {
  if (required(buffer, parameter).read_only) refuse("the buffer is read-only");
  return buffer->view;
}

}  // namespace clrt::c_api

const char* clrt_error_message() { return clrt::c_api::latest_message.data(); }
