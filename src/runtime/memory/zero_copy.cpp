#include "clrt/runtime/zero_copy.hpp"

#include <array>

#include "runtime/base/opencl.hpp"
#include "runtime/memory/allocation.hpp"
#include "runtime/queue/queue_state.hpp"

namespace clrt::detail {
namespace {

/// Keeps a view mapped, and its queue alive to unmap it.
class MappedView {
 public:
  MappedView(Queue& queue, RawView view)
      : queue_(Internals::pointer(queue)), view_(std::move(view)) {
    ++view_.allocation->mappings;
  }
  MappedView(const MappedView&) = delete;
  MappedView& operator=(const MappedView&) = delete;

  ~MappedView() {
    try {
      if (host_ != nullptr) unmap();
    } catch (const std::exception&) {
      note_release(CL_MAP_FAILURE);
      view_.allocation->is_left_mapped = true;
    }
    --view_.allocation->mappings;
  }

  void* map(bool in_place) {
    const auto enqueue = [&](cl_command_queue native, cl_event* event) {
      cl_int status = CL_SUCCESS;
      host_ = clEnqueueMapBuffer(native, view_.native(), CL_FALSE, CL_MAP_READ, view_.byte_offset(),
                                 view_.bytes(), 0, nullptr, event, &status);
      return status;
    };
    Event ready;
    queue_->submit({CommandKind::download, "map", in_place ? 0 : view_.bytes(), uses_}, enqueue,
                   &ready);
    ready.wait();
    return host_;
  }

 private:
  void unmap() {
    queue_->submit({CommandKind::bookkeeping, "unmap", 0, uses_}, [&](cl_command_queue native,
                                                                      cl_event* event) {
      return clEnqueueUnmapMemObject(native, view_.native(), host_, 0, nullptr, event);
    });
  }

  const std::shared_ptr<QueueState> queue_;
  const RawView view_;
  const std::array<Use, 1> uses_{Use{view_.allocation.get(), Access::read}};
  void* host_ = nullptr;
};

std::unique_ptr<Block> wrap(const Context& context, const void* host, std::size_t bytes) {
  const auto create = [&] {
    return create_block(context, bytes, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR,
                        const_cast<void*>(host));
  };
  try {
    return create();
  } catch (const OutOfMemory&) {
    state_of(context).empty_caches();
  }
  return create();
}

/// Null where the range overlaps another that is on loan.
std::shared_ptr<Allocation> loan_of(const Context& context, const void* host, std::size_t bytes) {
  Loans& loans = state_of(context).loans;
  auto [granted, allocation] = loans.ask(host, bytes);
  if (!granted) return allocation;
  try {
    allocation = std::make_shared<Allocation>(context, wrap(context, host, bytes), nullptr);
  } catch (...) {
    loans.end(host);
    throw;
  }
  loans.wrap(host, allocation);
  return allocation;
}

/// The same allocation, through a pointer that also holds `owner`.
std::shared_ptr<Allocation> holding(std::shared_ptr<const void> owner,
                                    std::shared_ptr<Allocation> allocation) {
  if (!owner) return allocation;
  struct Both {
    std::shared_ptr<const void> owner;  // outlives the wait in the allocation's destructor
    std::shared_ptr<Allocation> allocation;
  };
  const auto both = std::make_shared<Both>(Both{std::move(owner), std::move(allocation)});
  return {both, both->allocation.get()};
}

}  // namespace

RawView borrow(Queue& queue, const void* host, std::size_t size, std::size_t element_size,
               std::shared_ptr<const void> owner) {
  if (size != 0 && profile_of(queue.context()).shares_host_memory) {
    if (auto allocation = loan_of(queue.context(), host, size * element_size)) {
      return {holding(std::move(owner), std::move(allocation)), 0, size, element_size};
    }
  }
  RawView copy = allocate(queue, size, element_size);
  upload(queue, host, size, copy);
  return copy;
}

std::shared_ptr<const void> map(Queue& queue, const RawView& view) {
  const bool in_place = profile_of(queue.context()).shares_host_memory;
  if (view.size == 0) return nullptr;
  const auto mapped = std::make_shared<MappedView>(queue, view);
  return {mapped, mapped->map(in_place)};
}

}  // namespace clrt::detail
