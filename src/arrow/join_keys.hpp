#pragma once

#include <utility>
#include <vector>

#include "clrt/arrow/arrow_keys.hpp"

namespace clrt::detail {

/// The probe keys and the build keys, as `ArrowKeyTypes::of_join` compares them. Since they meet
/// only each other, strings become integers where one side's are all short, as codes are: those
/// need no fingerprint and no second look.
std::pair<HostKeys, HostKeys> keys_of_join(const std::vector<ArrowColumn>& probe,
                                           const std::vector<ArrowColumn>& build,
                                           const TableOptions& options);

}  // namespace clrt::detail
