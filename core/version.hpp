#pragma once

#include <string_view>

namespace gpubench {

std::string_view version();
// The commit built, with "-dirty" if the tree had changes; "unknown" outside a checkout.
std::string_view commit();

}  // namespace gpubench
