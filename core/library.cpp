#include "core/library.hpp"

#include "core/error.hpp"

namespace gpubench {

bool LibraryUse::takes(const Params& params) const try {
  return !usual_call(params).function.empty();
} catch (const Unsupported&) {
  return false;
}

}  // namespace gpubench
