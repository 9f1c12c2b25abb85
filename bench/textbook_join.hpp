#pragma once

#include <clrt/clrt.hpp>
#include <cstdint>

namespace bench {

/// The baseline: one half-full table with linear probing, and one key a work-item. It has two
/// advantages over libclrt: it is told whether keys are unique, and how large the output is.
template <class Key>
class TextbookJoin {
 public:
  TextbookJoin(const clrt::Context& context, bool unique_keys);

  clrt::Matches operator()(clrt::Queue& queue, const clrt::View<const Key>& build,
                           const clrt::View<const Key>& probe, std::size_t pairs) const;

 private:
  clrt::Program program_;
  clrt::Kernel insert_ = program_.kernel("insert");
  clrt::Kernel probe_ = program_.kernel("probe");
};

}  // namespace bench
