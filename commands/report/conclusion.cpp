#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "commands/report/advice.hpp"
#include "commands/report/naming.hpp"
#include "commands/report/price.hpp"
#include "commands/report/sections.hpp"
#include "core/coordinate.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "formats/document/format.hpp"
#include "measure/ceiling/ceiling.hpp"
#include "measure/ceiling/published.hpp"
#include "measure/records/modelled.hpp"

namespace gpubench::report {
namespace {

using Sentences = std::vector<std::string>;

std::string device_name(const Record& record) {
  return shortened(record.device.name.empty() ? record.device.id : record.device.name, 60);
}

// The set to speak of: a recommended one if there is any, and then the one that holds the leading
// attacker lowest.
const ParameterSet* focus_of(const Outline& outline) {
  const auto merit = [&](const ParameterSet& set) {
    const Entry* attack =
        outline.attackers.empty() ? nullptr : set.result_of(outline.attackers.front());
    return std::tuple(
        set.recommended, attack != nullptr, set.defender.has_value(),
        attack != nullptr ? -attack->rate() : real(set.params->costly_bytes().value_or(0)),
        set.params->costly_bytes() ? 0 : set.params->cost().operations);
  };
  const ParameterSet* focus = nullptr;
  for (const ParameterSet& set : outline.join.sets) {
    if (std::ranges::none_of(set.entries, &Entry::ok)) continue;
    if (focus == nullptr || merit(set) > merit(*focus)) focus = &set;
  }
  return focus;
}

std::string budget_words(const Budget& budget) {
  std::vector<std::string> limits;
  if (budget.attacker_below > 0)
    limits.push_back(
        fmt::format("under {} guesses a second", format_number(budget.attacker_below)));
  if (budget.least_memory_bytes > 0)
    limits.push_back("at least " + format_size(budget.least_memory_bytes));
  if (budget.latency_seconds > 0) limits.push_back(format_duration(budget.latency_seconds));
  if (budget.memory_bytes > 0) limits.push_back(format_size(budget.memory_bytes) + " a login");
  if (budget.total_memory_bytes > 0)
    limits.push_back(format_size(budget.total_memory_bytes) + " in all");
  if (budget.logins_per_second > 0) {
    limits.push_back(format_number(budget.logins_per_second) + " logins a second");
  }
  return limits.empty() ? "" : " for a budget of " + listed(limits, limits.size());
}

std::string budget_words(const std::vector<const ParameterSet*>& recommended) {
  std::set<std::string> budgets;
  for (const ParameterSet* set : recommended) budgets.insert(budget_words(set->advice->budget));
  return budgets.size() == 1 ? *budgets.begin() : ", for unlike budgets";
}

std::string opening(const Outline& outline, const ParameterSet& focus) {
  const bool compared =
      !outline.attackers.empty() && focus.result_of(outline.attackers.front()) != nullptr;
  const std::string attacker = compared ? outline.label(outline.attackers.front()) : "";
  const std::string label = set_label(*focus.params);
  if (focus.recommended) {
    std::vector<std::string> labels;
    for (const ParameterSet* set : outline.recommended) labels.push_back(set_label(*set->params));
    std::string text =
        fmt::format("Recommended{}: {}.", budget_words(outline.recommended), listed(labels, 6));
    if (labels.size() == 1) return text;
    return text + fmt::format(" The figures that follow are those of {}.", label);
  }
  if (outline.join.sets.size() == 1) return fmt::format("The parameters are {}.", label);
  if (!compared) {
    return fmt::format("Of {}, {} is the largest with a result.",
                       counted(outline.join.sets.size(), "parameter set"), label);
  }
  const auto rivals = static_cast<std::size_t>(
      std::ranges::count_if(outline.join.sets, [&](const ParameterSet& set) {
        return set.result_of(outline.attackers.front()) != nullptr &&
               set.defender.has_value() == focus.defender.has_value();
      }));
  if (rivals == 1) return fmt::format("Only {} has all its results.", label);
  return fmt::format("Of the {} compared, {} holds {} lowest.", counted(rivals, "parameter set"),
                     label, attacker);
}

std::string login_sentence(const Outline& outline, const ParameterSet& set) {
  if (!set.defender) return "No defender has a rate for it, so there is no advantage to give.";
  const Record& record = *set.defender->record;
  const std::optional<Samples> latency = login_times(record);
  const std::uint64_t cores = busy_cores(record);
  return fmt::format(
      "On {}{}, {}{} {} logins a second.", outline.label(set.defender->participant),
      record.source == Source::measured ? "" : fmt::format(" ({})", name_of(record.source)),
      latency ? fmt::format("one login takes {}, and ", format_duration(latency->median)) : "",
      cores == 0 ? "the defender serves"
                 : counted(cores, "core") + (cores == 1 ? " serves" : " serve"),
      format_number(set.defender->rate()));
}

// What `tune` found for the budget's load.
std::string load_sentence(const ParameterSet& set) {
  if (!set.recommended || !set.advice->load || set.advice->load->latency_seconds <= 0) return "";
  const Load& load = *set.advice->load;
  return fmt::format(
      " {}{:g}% of logins end within {}.",
      load.simulated ? "In a simulated queue at that load, " : "With every core busy, ",
      set.advice->budget.percentile, format_duration(load.latency_seconds));
}

std::string guesses(const ParameterSet& set, double rate) {
  std::string text = format_number(rate) + " guesses a second";
  if (const auto advantage = set.advantage(rate)) {
    text += fmt::format(", {} times the defender's rate", format_number(*advantage));
  }
  return text;
}

const Entry* strongest(const ParameterSet& set, Source source, DeviceKind kind) {
  const Entry* best = nullptr;
  for (const Entry& entry : set.entries) {
    const Record& record = *entry.record;
    if (!entry.ok() || record.role != Role::attacker) continue;
    if (record.source != source || record.device.kind != kind) continue;
    if (best == nullptr || entry.rate() > best->rate()) best = &entry;
  }
  return best;
}

// The card that every sentence is about: the leading one of those that have a rate for the set.
const Entry* card_for(const Outline& outline, const ParameterSet& set) {
  for (const std::size_t attacker : outline.attackers) {
    const Entry* entry = set.result_of(attacker);
    if (entry != nullptr && outline.join.participants[attacker].is_gpu()) return entry;
  }
  return nullptr;
}

void add_costs(const Outline& outline, const Entry& card, Sentences& sentences) {
  const DeviceInfo& device = card.record->device;
  const std::optional<double> given = price_of(outline.options.prices, device);
  const std::optional<Rent> shipped = rent_of(device);
  if (!given && !shipped) return;
  const double price = given ? *given : shipped->dollars_per_hour;
  const auto add = [&](double rate, const char* bound) {
    const SearchCost search = search_of(0x1p40, rate, price);
    sentences.push_back(fmt::format(
        "At {} an hour{}, searching 2^40 guesses on one {} takes {} {} and costs {} {}.",
        format_dollars(price), given ? "" : ", its rent on " + shipped->date,
        device_name(*card.record), bound, format_duration(search.seconds), bound,
        format_dollars(search.dollars)));
  };
  add(card.rate(), card.record->source == Source::modelled ? "at least" : "at most");
  // A rate over its ceiling shows that the ceiling is no bound.
  if (const auto ceiling = card.ceiling()) add(std::max(*ceiling, card.rate()), "at least");
}

// What stands beside the ceiling that the conclusion has given.
void qualify_ceiling(const Entry& entry, Sentences& sentences) {
  const std::optional<Ceiling>& ceiling = entry.record->figures->ceiling;
  if (!ceiling) return;
  if (entry.raised_ceiling) {
    sentences.push_back(fmt::format("That ceiling is from another build, and today's is {}.",
                                    format_number(*entry.raised_ceiling)));
  }
  if (const auto caveat = host_memory_caveat(*ceiling))
    sentences.push_back(fmt::format("The ceiling {}.", *caveat));
  if (const auto published = best_published(*entry.record)) {
    sentences.push_back(fmt::format("The best published rate on that card is {}, {}.",
                                    format_number(published->hashes_per_second),
                                    published->credit()));
  }
}

Sentences attack_sentences(const Outline& outline, const ParameterSet& set) {
  const Entry* card = card_for(outline, set);
  const auto if_of = [&](Source source) {
    return card != nullptr && card->record->source == source ? card : nullptr;
  };
  const Entry* gpu = if_of(Source::measured);
  const Entry* cpu = strongest(set, Source::measured, DeviceKind::cpu);
  const Entry* model = if_of(Source::modelled);
  const Entry* imported = strongest(set, Source::imported, DeviceKind::gpu);
  Sentences sentences;
  if (gpu != nullptr) {
    const double ceiling = gpu->ceiling().value_or(0);
    sentences.push_back(fmt::format(
        "An attacker with one {} makes at least {}{}.", device_name(*gpu->record),
        guesses(set, gpu->rate()),
        ceiling >= gpu->rate() ? "; its modelled ceiling is " + format_number(ceiling) : ""));
  }
  if (model != nullptr && gpu == nullptr) {
    sentences.push_back(
        fmt::format("One {} could make at most {}: a modelled ceiling, not a measurement.",
                    device_name(*model->record), guesses(set, model->rate())));
  }
  if (gpu != nullptr || model != nullptr)
    qualify_ceiling(gpu != nullptr ? *gpu : *model, sentences);
  if (imported != nullptr && (gpu == nullptr || imported->rate() > gpu->rate())) {
    sentences.push_back(fmt::format(
        "An imported figure ({}) gives one {} {}.", shortened(imported->record->imported_from, 60),
        device_name(*imported->record), guesses(set, imported->rate())));
  }
  if (cpu != nullptr && (gpu == nullptr || cpu->rate() > gpu->rate())) {
    sentences.push_back(fmt::format("An attacker on {}, a CPU, makes at least {}.",
                                    outline.label(cpu->participant), guesses(set, cpu->rate())));
  }
  if (sentences.empty()) {
    sentences.emplace_back(
        "No attacker was measured or modelled for it; run --from FILE on a GPU would add one.");
  } else if (gpu == nullptr) {
    const bool elsewhere =
        outline.join.participants[outline.attackers.front()].is_gpu() &&
        outline.join.participants[outline.attackers.front()].first->source == Source::measured;
    sentences.emplace_back(elsewhere ? "No GPU was measured on this set." : "No GPU was measured.");
  }
  if (const auto shortcut = set.params->shortcut())
    sentences.push_back(fmt::format("Here {}.", shortcut->explanation));
  if (card != nullptr) add_costs(outline, *card, sentences);
  return sentences;
}

// Of the leading GPU, in the focus's family or else its scheme.
std::string parity_sentence(const Outline& outline, const ParameterSet& focus) {
  const AdvantageCurve* curve = nullptr;
  const auto nearness = [&](const AdvantageCurve& one) {
    return std::tuple(one.participant == outline.attackers.front(), one.family == focus.family,
                      one.params->scheme().name == focus.params->scheme().name);
  };
  for (const AdvantageCurve& one : outline.curves) {
    if (one.points.size() < 2 || !outline.join.participants[one.participant].is_gpu()) continue;
    if (curve == nullptr || nearness(one) > nearness(*curve)) curve = &one;
  }
  if (curve == nullptr) return "";
  const std::string subject = fmt::format(
      "With {}, the {} {} of {}", family_label(*curve->params), name_of(curve->origin),
      curve->origin == Origin::modelled ? "ceiling" : "rate", outline.label(curve->participant));
  if (const auto memory = parity_memory(curve->points)) {
    return fmt::format("{} falls to parity with the defender near {}.", subject,
                       format_rough_size(*memory));
  }
  const Coordinate& last = curve->points.back();
  if (last.y <= 1) {
    return fmt::format("{} is at or below the defender's from {}, the least memory tried.", subject,
                       format_value(curve->points.front().x, Unit::bytes));
  }
  return fmt::format("{} is still {} times the defender's at {}, the most memory tried.", subject,
                     format_number(last.y), format_value(last.x, Unit::bytes));
}

}  // namespace

Blocks conclusion(const Outline& outline) {
  const ParameterSet* focus = focus_of(outline);
  if (focus == nullptr) {
    if (outline.join.sets.empty()) return {};
    return {Paragraph{"No device gave a rate; the table says why.", Voice::lead}};
  }
  Blocks blocks;
  blocks.emplace_back(Paragraph{
      opening(outline, *focus) + " " + login_sentence(outline, *focus) + load_sentence(*focus),
      Voice::lead});
  blocks.emplace_back(Paragraph{join(attack_sentences(outline, *focus), " "), Voice::lead});
  if (const auto& answer = outline.answer) {
    blocks.emplace_back(Paragraph{"Verdict: " + verdict(*answer).text, Voice::lead});
    if (answer->current) blocks.emplace_back(Paragraph{explain_current(*answer), Voice::lead});
  }
  if (std::string parity = parity_sentence(outline, *focus); !parity.empty()) {
    blocks.emplace_back(Paragraph{std::move(parity), Voice::lead});
  }
  return blocks;
}

std::string meaning_of(const Outline& outline, const ParameterSet& set) {
  if (std::ranges::none_of(set.entries, &Entry::ok))
    return "No device gave a rate for these parameters.";
  Sentences sentences{login_sentence(outline, set)};
  if (outline.attackers.empty()) return sentences.front();
  std::ranges::move(attack_sentences(outline, set), std::back_inserter(sentences));
  for (const Entry& other : set.entries) {
    if (!set.defender || !other.ok() || other.record == set.defender->record ||
        other.record->role != Role::defender)
      continue;
    sentences.push_back(fmt::format("Against {}, multiply the advantages by {}.",
                                    outline.label(other.participant),
                                    format_number(set.defender->rate() / other.rate())));
  }
  return join(sentences, " ");
}

}  // namespace gpubench::report
