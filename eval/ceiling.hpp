#pragma once

#include <optional>

#include "core/device.hpp"
#include "eval/cards.hpp"
#include "eval/record.hpp"

// docs/ceilings.md derives the formulas.
namespace gpubench::eval {

// Probes and a cap on memory are optional; probes can only raise the result.
Ceiling ceiling_of(const Card& card, const Cost& cost, const std::optional<Probes>& probes = {},
                   std::uint64_t memory_cap = unlimited);

// A present device as a card. A CPU is none, nor is a card of which too little is known.
std::optional<Card> card_of(const DeviceInfo& device, const Catalogue& catalogue,
                            const std::optional<Probes>& probes);

// For a device that is present: the greatest over the attacks that fit its memory.
std::optional<Ceiling> ceiling_of(const DeviceInfo& device, const Catalogue& catalogue,
                                  const Params& params, const std::optional<Probes>& probes,
                                  std::uint64_t memory_cap);

// This build's ceiling for the card and the parameters of a record, if enough is known of the card.
std::optional<double> todays_ceiling(const Record& record);
// The same, if another build made the record and gave it a ceiling over 1% lower.
std::optional<double> raised_ceiling(const Record& record);

// "leaves out host memory ...", with what that could add, if it is over 5%.
std::optional<std::string> host_memory_caveat(const Ceiling& ceiling);

// model:CARD as a device.
DeviceInfo model_info(const Card& card);
// The record of model:CARD, whose rate is its ceiling. Of the options, only the memory cap counts.
Record model_record(const Card& card, const ParamsPtr& params, const Options& options);

}  // namespace gpubench::eval
