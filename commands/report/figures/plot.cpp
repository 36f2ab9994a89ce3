#include "commands/report/figures/plot.hpp"

#include <algorithm>
#include <cmath>

#include "commands/report/naming.hpp"
#include "core/text.hpp"
#include "formats/document/format.hpp"

namespace gpubench::report {
namespace {

// Nothing if the parameter's values are names.
std::optional<double> amount_of(const Params& params, const std::string& key) {
  if (key == "mcost") return real(params.memory_bytes());
  const std::string value = params.settings().at(key);
  if (value.find_first_not_of("0123456789") != std::string::npos) return {};
  return std::stod(value);
}

std::string axis_label(const Setting& setting) {
  std::string label = setting.meaning.substr(0, setting.meaning.find_first_of(",:("));
  if (label.find(' ') == std::string::npos) label = setting.key;
  if (!label.starts_with(setting.key)) label += " (" + setting.key + ")";
  label.front() = static_cast<char>(std::toupper(label.front()));
  return label;
}

// Linear or logarithmic, whichever spreads the values more evenly; each has a tick if there is
// room.
Axis axis_of(const Panel& lines) {
  const std::string& key = lines.front().key;
  if (key == "mcost") return memory_axis;
  Axis axis{.label = axis_label(*lines.front().params().scheme().setting(key))};
  std::set<double> amounts;
  std::set<std::string> names;
  for (const Line& line : lines) {
    for (const ParameterSet* set : line.sets) {
      if (const auto amount = amount_of(*set->params, key)) {
        amounts.insert(*amount);
      } else {
        names.insert(set->params->settings().at(key));
      }
    }
  }
  axis.names.assign(names.begin(), names.end());
  if (amounts.empty()) return axis;
  const std::vector<double> values(amounts.begin(), amounts.end());
  const auto narrowest_gap = [&](auto place) {
    double gap = 1;
    for (std::size_t i = 1; i < values.size(); ++i) {
      gap = std::min(gap, (place(values[i]) - place(values[i - 1])) /
                              (place(values.back()) - place(values.front())));
    }
    return gap;
  };
  const double linear = narrowest_gap([](double value) { return value; });
  const double log =
      values.front() > 0 ? narrowest_gap([](double value) { return std::log(value); }) : 0;
  axis.log = log > linear;
  const double digits = real(format_value(values.back(), Unit::number).size());
  if (std::max(log, linear) > 0.025 * (digits + 1)) axis.ticks = values;
  return axis;
}

std::string words_for(const std::string& key) {
  if (key == "mcost") return "memory";
  return key == "tcost" ? "the time cost" : key;
}

}  // namespace

Plot::Plot(const Outline& outline, const Panel& lines, std::string name, const std::string& what,
           Axis y)
    : outline_(&outline),
      lines_(&lines),
      figure_{.name = std::move(name),
              .title = what + " against " + words_for(lines.front().key),
              .x = axis_of(lines),
              .y = std::move(y)},
      one_scheme_(&lines.front().params().scheme() == &lines.back().params().scheme()) {
  // Shades of one hue are hard to tell apart, so they are only for a figure that has several
  // schemes.
  for (Palette palette; const Line& line : lines)
    colours_.push_back(one_scheme_ && lines.size() > 1 ? colours_.size()
                                                       : palette.next(line.params().scheme()));
  if (!one_scheme_) return;
  std::vector<std::string> notable{lines.front().params().scheme().name};
  for (const Held& held : lines.front().held) {
    if (!is_shared(held)) continue;
    fixed_.push_back(held.words);
    if (!held.usual) notable.push_back(held.words);
  }
  figure_.subject = {join(notable, " ")};
  figure_.title += ": " + figure_.subject.front();
}

bool Plot::add(const Line& line, std::size_t participant, const std::string& suffix,
               const Value& value, bool is_ceiling) {
  const Record& record = *outline_->join.participants[participant].first;
  Series added{.origin = is_ceiling ? Origin::modelled : origin_of(record),
               .joined = figure_.x.names.empty()};
  for (const ParameterSet* set : line.sets) {
    const Entry* entry = set->result_of(participant);
    const std::optional<Reading> y = entry != nullptr ? value(*set, *entry) : std::nullopt;
    if (!y) continue;
    added.points.push_back({place_of(*set->params, line.key), y->value});
    if (y->spread > 0) added.notes.push_back({added.points.back(), {0, y->spread}});
  }
  if (added.points.empty()) return false;
  std::ranges::stable_sort(added.points, {}, &Coordinate::x);
  added.label = label_of(line) + outline_->label(participant) +
                (added.origin == Origin::modelled ? " ceiling" : suffix);
  // A line has one colour, and symbols tell its devices apart. A line that is alone has a hue for
  // each.
  const auto number = static_cast<std::size_t>(&line - lines_->data());
  const std::size_t colour = colours_.at(number);
  const std::size_t turn = turns_.try_emplace({participant, suffix}, turns_.size()).first->second;
  added.colour = lines_->size() == 1 ? (colour + turn) % hue_count
                                     : colour + hue_count * (turn / symbol_count);
  // The lines need symbols too, in grey print.
  added.symbol = (one_scheme_ ? number : colour / hue_count) + turn;
  figure_.series.push_back(std::move(added));
  devices_.insert(outline_->label(participant) + ": " + record.device.name);
  return true;
}

void Plot::add_attackers(std::span<const std::size_t> attackers, const std::string& suffix,
                         const Scaling& scale) {
  const auto rate = [&](const ParameterSet& set, const Entry& entry) {
    return scale(set, {entry.rate(), entry.record->figures->rate.spread.value_or(0)});
  };
  const auto ceiling = [&](const ParameterSet& set, const Entry& entry) {
    const std::optional<double> bound = entry.ceiling();
    return bound ? scale(set, {*bound}) : std::nullopt;
  };
  // A lone line leaves room for the defender.
  const std::size_t most =
      outline_->options.by == by_device ? unlimited : most_lines - (lines_->size() == 1 ? 1 : 0);
  for (const std::size_t attacker : attackers) {
    const std::size_t before = figure_.series.size();
    const std::set<std::string> named = devices_;
    for (const Line& line : *lines_) add(line, attacker, suffix, rate);
    for (const Line& line : *lines_) add(line, attacker, suffix, ceiling, true);
    if (before == 0 || figure_.series.size() <= most) continue;
    figure_.series.resize(before);
    devices_ = named;
    ++attackers_left_out_;
  }
}

Figure Plot::finish(const std::string& caption) {
  // The files have no caption, so they name the hardware themselves where there is room.
  if (devices_.size() <= 3)
    figure_.subject.insert(figure_.subject.end(), devices_.begin(), devices_.end());
  figure_.caption = caption + (fixed_.empty() ? "" : " All have " + join(fixed_) + ".");
  if (std::ranges::any_of(figure_.series,
                          [](const Series& series) { return !series.notes.empty(); }))
    figure_.caption += " A bar is the spread of the samples, or of the rounds.";
  if (attackers_left_out_ != 0)
    figure_.caption +=
        " It leaves out " + counted(attackers_left_out_, "attacker") + ", which --by device draws.";
  return std::move(figure_);
}

bool Plot::is_shared(const Held& held) const {
  return one_scheme_ && std::ranges::all_of(*lines_, [&](const Line& line) {
           return std::ranges::count(line.held, held.words, &Held::words) != 0;
         });
}

std::string Plot::label_of(const Line& line) const {
  std::vector<std::string> words;
  if (!one_scheme_) words.push_back(line.params().scheme().name);
  for (const Held& held : line.held) {
    if (one_scheme_ ? !is_shared(held) : !held.usual) words.push_back(held.words);
  }
  return words.empty() ? "" : join(words, " ") + ", ";
}

double Plot::place_of(const Params& params, const std::string& key) const {
  if (const auto amount = amount_of(params, key)) return *amount;
  const std::vector<std::string>& names = figure_.x.names;
  return real(std::ranges::find(names, params.settings().at(key)) - names.begin());
}

}  // namespace gpubench::report
