#include "measure/tuned.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace gpubench {
namespace {

std::ostream& operator<<(std::ostream& out, const Trial& trial) {
  const Tuning& tuning = trial.tuning;
  return out << std::quoted(tuning.kernel) << ' ' << tuning.batch << ' ' << tuning.group << ' '
             << tuning.depth << ' ' << tuning.slice << ' ' << tuning.keep << ' ' << trial.batch
             << ' ' << trial.memory_bytes << ' ' << trial.seconds << ' ' << trial.rate;
}

std::istream& operator>>(std::istream& in, Trial& trial) {
  Tuning& tuning = trial.tuning;
  return in >> std::quoted(tuning.kernel) >> tuning.batch >> tuning.group >> tuning.depth >>
         tuning.slice >> tuning.keep >> trial.batch >> trial.memory_bytes >> trial.seconds >>
         trial.rate;
}

}  // namespace

std::string describe(const Tuning& tuning) {
  std::string text = tuning.kernel.empty() ? "the default kernel" : tuning.kernel;
  if (tuning.keep != 0) text += fmt::format(", keep {}", tuning.keep);
  if (tuning.group != 0) text += fmt::format(", group {}", tuning.group);
  if (tuning.depth != 0) text += fmt::format(", depth {}", tuning.depth);
  if (tuning.batch != 0) text += fmt::format(", batch {}", tuning.batch);
  return text;
}

Trial choose(const Tuned& tuned, double seconds) {
  std::vector<Trial> close = tuned.trials;
  std::erase_if(close, [&](const Trial& trial) {
    return trial.rate < (1 - most_rate_given_up) * tuned.fastest.rate;
  });
  if (close.empty()) return tuned.fastest;
  const double shortest = std::ranges::min(close, {}, &Trial::seconds).seconds;
  const double longest = shortest <= seconds ? seconds : 2 * shortest;
  if (tuned.fastest.seconds <= longest) return tuned.fastest;
  std::erase_if(close, [&](const Trial& trial) { return trial.seconds > longest; });
  return std::ranges::max(close, {}, &Trial::rate);
}

std::vector<CurvePoint> curve_of(const Tuned& tuned, Tuning tuning) {
  std::vector<CurvePoint> curve;
  for (const Trial& trial : tuned.trials) {
    tuning.batch = trial.tuning.batch;
    if (trial.tuning != tuning || std::ranges::count(curve, trial.batch, &CurvePoint::batch) != 0) {
      continue;
    }
    curve.push_back({.batch = trial.batch,
                     .memory_bytes = trial.memory_bytes,
                     .hashes_per_second = trial.rate});
  }
  return curve;
}

std::string to_text(const Tuned& tuned) {
  std::ostringstream text;
  text << std::setprecision(17) << tuned.fastest << ' ' << tuned.budget << '\n';
  for (const Trial& trial : tuned.trials) text << "trial " << trial << '\n';
  for (const std::string& name : tuned.untried) text << "untried " << std::quoted(name) << '\n';
  text << "end\n";
  return text.str();
}

std::optional<Tuned> tuned_from_text(std::string_view text) {
  std::istringstream in{std::string(text)};
  Tuned tuned;
  in >> tuned.fastest >> tuned.budget;
  for (std::string tag; in >> tag;) {
    if (tag == "end") return tuned;
    if (tag == "trial") {
      in >> tuned.trials.emplace_back();
    } else if (tag == "untried") {
      in >> std::quoted(tuned.untried.emplace_back());
    } else {
      break;
    }
  }
  return {};
}

}  // namespace gpubench
