#pragma once

#include <clrt/clrt.hpp>
#include <cstdint>

namespace bench {

/// The baseline: one half-full table with linear probing, and one key a work-item. It has two
/// advantages over libclrt: it is told whether keys are unique, and how large the output is.
class TextbookJoin {
 public:
  TextbookJoin(const clrt::Context& context, bool unique_keys);

  clrt::Matches operator()(clrt::Queue& queue, const clrt::View<const std::uint32_t>& build,
                           const clrt::View<const std::uint32_t>& probe, std::size_t pairs) const;

 private:
  clrt::Program program_;
  clrt::Kernel insert_ = program_.kernel("insert");
  clrt::Kernel probe_ = program_.kernel("probe");
};

}  // namespace bench
