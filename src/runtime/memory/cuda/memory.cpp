#include "runtime/memory/cuda/memory.hpp"

#include <unistd.h>

#include "clrt/runtime/error.hpp"
#include "runtime/base/arithmetic.hpp"
#include "runtime/base/handle.hpp"

namespace clrt::detail::cuda {
namespace {

/// CUDA and OpenCL need not list the same devices, or in the same order.
Ordinal device_with(std::string_view operation, const Driver& driver, const Uuid& wanted) {
  int count = 0;
  driver.call(operation, driver.count_devices, &count);
  for (int index = 0; index < count; ++index) {
    Ordinal device = 0;
    Uuid uuid{};
    driver.call(operation, driver.get_device, &device, index);
    driver.call(operation, driver.get_uuid, &uuid, device);
    if (uuid == wanted) return device;
  }
  throw Unsupported(operation,
                    "CUDA has no device with this one's UUID; CUDA_VISIBLE_DEVICES may hide it");
}

/// Pops the context that was pushed just before it was made.
struct Pushed {
  ~Pushed() {
    void* popped = nullptr;
    note_release(driver.pop_context.address(&popped));
  }

  const Driver& driver;
};

}  // namespace

template <class Work>
void Memory::in_context(std::string_view operation, const Work& work) const {
  driver_.call(operation, driver_.push_context, context_);
  const Pushed pushed{driver_};
  work();
}

Memory::Memory(std::string_view operation) : driver_(operation), process_(getpid()) {}

// Once the other constructor has returned, an exception runs the destructor.
Memory::Memory(std::string_view operation, const Uuid& uuid, std::size_t bytes)
    : Memory(operation) {
  device_ = device_with(operation, driver_, uuid);
  void* context = nullptr;
  driver_.call(operation, driver_.retain_context, &context, device_);
  context_ = context;

  in_context(operation, [&] {
    const Properties properties{.location = {.device = device_}};
    std::size_t page = 0;
    driver_.call(operation, driver_.get_granularity, &page, &properties, minimum_granularity);
    bytes_ = round_up(bytes, page);

    Storage storage = 0;
    driver_.call(operation, driver_.create, &storage, bytes_, &properties, 0);
    storage_ = storage;
    Address address = 0;
    driver_.call(operation, driver_.reserve, &address, bytes_, 0, 0, 0);
    address_ = address;
    driver_.call(operation, driver_.map, address, bytes_, 0, storage, 0);
    mapped_ = true;
    const Permission permission{properties.location};
    driver_.call(operation, driver_.permit, address, bytes_, &permission, 1);
  });
}

Memory::~Memory() {
  if (context_ == nullptr || getpid() != process_) return;  // a forked child has no driver
  if (const Result entered = driver_.push_context.address(context_); entered != success) {
    note_release(entered);
  } else {
    const Pushed pushed{driver_};
    if (mapped_) note_release(driver_.wait_for_context.address());
    if (mapped_) note_release(driver_.unmap.address(address_, bytes_));
    if (address_ != 0) note_release(driver_.unreserve.address(address_, bytes_));
    if (storage_) note_release(driver_.release.address(*storage_));
  }
  note_release(driver_.release_context.address(device_));
}

int Memory::descriptor(std::string_view operation) const {
  int file = -1;
  in_context(operation, [&] {
    driver_.call(operation, driver_.export_as, &file, storage_.value(), posix_file_descriptor, 0);
  });
  return file;
}

void Memory::wait_for(std::string_view operation, CUstream_st* stream) const {
  in_context(operation, [&] { driver_.call(operation, driver_.wait_for_stream, stream); });
}

}  // namespace clrt::detail::cuda
