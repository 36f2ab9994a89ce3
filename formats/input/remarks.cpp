#include "formats/input/remarks.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gpubench {

void Remarks::add(std::uint64_t line, std::string_view cause) {
  constexpr std::size_t most_causes = 12;
  if (cause.empty()) return;
  if (const auto same = std::ranges::find(remarks_, cause, &Remark::cause);
      same != remarks_.end()) {
    same->last_line = line;
    ++same->repeats;
  } else if (remarks_.size() < most_causes) {
    remarks_.push_back({std::string(cause), line, line, 0});
  } else {
    ++left_out_;
  }
}

void Remarks::append_to(std::vector<std::string>& messages, const TextReader& reader) const {
  for (const Remark& remark : remarks_) {
    messages.push_back(fmt::format("{}: {}", reader.where(remark.first_line), remark.cause));
    if (remark.repeats == 0) continue;
    messages.back() +=
        fmt::format(" (and {} more, the last on line {})", remark.repeats, remark.last_line);
  }
  if (left_out_ > 0)
    messages.push_back(fmt::format("{}: and {} more such notes", reader.where(), left_out_));
}

}  // namespace gpubench
