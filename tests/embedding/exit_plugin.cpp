// A shared library that keeps libclrt's objects in statics, and leaves work in flight.
#include <clrt/clrt.hpp>
#include <future>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace {

struct Holder {
  /// Returns whether the device has computed rightly so far.
  bool work() {
    add(queue, buffer.size(), buffer);
    const bool right = clrt::download(queue, buffer).back() == 2;
    // PoCL compiles for this size of group in its own thread, while the process exits.
    add(queue, clrt::Range{buffer.size()}.in_groups_of(8), buffer);
    transfer = clrt::download_async(queue, buffer, clrt::PinnedBuffer<int>{context, buffer.size()});
    return right;
  }

  clrt::Context context;
  clrt::Queue queue{context};
  clrt::Buffer<int> buffer = clrt::upload(queue, std::vector(1 << 20, 1));
  clrt::Kernel add =
      clrt::Program{context,
                    "kernel void add(global int* x) { x[get_global_id(0)] += UNCACHED != 0; }",
                    clrt::BuildOptions{}.define("UNCACHED", std::random_device{}() | 1U)}
          .kernel("add");
  clrt::Transfer<clrt::PinnedBuffer<int>> transfer;
};

/// Made before the drivers are loaded, and so destroyed after their own statics. It is filled by
/// another thread than the one that exits.
std::optional<Holder> older_than_the_drivers;

}  // namespace

extern "C" int hold_until_exit(int in_the_older_static) {
  if (in_the_older_static != 0) {
    return std::async(std::launch::async, [] { return older_than_the_drivers.emplace().work(); })
        .get();
  }
  static Holder younger_than_the_drivers;
  return younger_than_the_drivers.work();
}
