#include "join/table/policy.hpp"

#include <random>

#include "runtime/context/context_state.hpp"

namespace clrt::detail {

std::uint64_t TablePolicy::draw_seed() {
  std::random_device source;
  return std::uniform_int_distribution<std::uint64_t>{}(source);
}

TablePolicy& table_policy(const Context& context) {
  return state_of(context).attachments.get<TablePolicy>();
}

}  // namespace clrt::detail
