// What the files of the module clrt._native share.
#pragma once

#include <nanobind/nanobind.h>
#include <unistd.h>

#include <clrt/arrow/abi.hpp>
#include <memory>
#include <utility>

namespace nb = nanobind;

/// Releases the GIL while it lives.
class ReleasedGil {
 public:
  ReleasedGil() noexcept : thread_(PyEval_SaveThread()) {}
  ReleasedGil(const ReleasedGil&) = delete;
  ReleasedGil& operator=(const ReleasedGil&) = delete;
  ~ReleasedGil() {
    try {
      PyEval_RestoreThread(thread_);
    } catch (...) {
      // This is a daemon thread, and the interpreter is exiting. Before 3.14 it unwinds such a
      // thread, which would abort the process here; later versions park it, as this does.
      while (true) pause();
    }
  }

 private:
  PyThreadState* thread_;
};

using WithoutGil = nb::call_guard<ReleasedGil>;

template <class Work>
auto without_gil(const Work& work) {
  const ReleasedGil released;
  return work();
}

/// A capsule that releases its structure, unless a consumer has taken it.
template <class Struct>
nb::capsule empty_capsule(const char* name) {
  return {new Struct{}, name, [](void* pointer) noexcept {
            const std::unique_ptr<Struct> value{static_cast<Struct*>(pointer)};
            if (value->release != nullptr) value->release(value.get());
          }};
}

/// Runs `work(schema, array)` without the GIL, and gives what it exported.
template <class Work>
std::pair<nb::capsule, nb::capsule> exported(const Work& work) {
  std::pair capsules{empty_capsule<ArrowSchema>("arrow_schema"),
                     empty_capsule<ArrowArray>("arrow_array")};
  auto* schema = static_cast<ArrowSchema*>(capsules.first.data());
  auto* array = static_cast<ArrowArray*>(capsules.second.data());
  without_gil([&] { work(schema, array); });
  return capsules;
}

void bind_takes(nb::module_& module);
/// Fills the submodule `query`.
void bind_queries(nb::module_ module);
