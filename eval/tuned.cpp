#include "eval/tuned.hpp"

#include <iomanip>
#include <sstream>

namespace gpubench::eval {

std::string to_text(const Tuned& tuned) {
  std::ostringstream text;
  const Tuning& tuning = tuned.tuning;
  text << std::setprecision(17) << std::quoted(tuning.kernel) << ' ' << tuning.batch << ' '
       << tuning.group << ' ' << tuning.depth << ' ' << tuning.slice << ' ' << tuning.keep << ' '
       << tuned.batch_seconds << ' ' << tuned.budget << '\n';
  for (const CurvePoint& point : tuned.curve) {
    text << "point " << point.batch << ' ' << point.memory_bytes << ' ' << point.hashes_per_second
         << '\n';
  }
  for (const std::string& name : tuned.untried_kernels) {
    text << "untried " << std::quoted(name) << '\n';
  }
  text << "end\n";
  return text.str();
}

std::optional<Tuned> tuned_from_text(std::string_view text) {
  std::istringstream in{std::string(text)};
  Tuned tuned;
  Tuning& tuning = tuned.tuning;
  in >> std::quoted(tuning.kernel) >> tuning.batch >> tuning.group >> tuning.depth >>
      tuning.slice >> tuning.keep >> tuned.batch_seconds >> tuned.budget;
  for (std::string tag; in >> tag;) {
    if (tag == "end") return tuned;
    if (tag == "point") {
      CurvePoint& point = tuned.curve.emplace_back();
      in >> point.batch >> point.memory_bytes >> point.hashes_per_second;
    } else if (tag == "untried") {
      in >> std::quoted(tuned.untried_kernels.emplace_back());
    } else {
      break;
    }
  }
  return {};
}

}  // namespace gpubench::eval
