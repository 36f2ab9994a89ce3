// Records against the ceilings of their cards.
#pragma once

#include "measure/ceiling/published.hpp"
#include "measure/records/record.hpp"

namespace gpubench {

// The record of model:CARD, whose rate is its ceiling. Of the options, only the memory cap counts.
Record model_record(const Card& card, const ParamsPtr& params, const Options& options);

// This build's ceiling for the card and the parameters of a record, if enough is known of the card.
std::optional<double> todays_ceiling(const Record& record);
// The same, if another build made the record and gave it a ceiling over 1% lower.
std::optional<double> raised_ceiling(const Record& record);

// The published rate to show beside a record's ceiling. A card with capped memory has none.
std::optional<PublishedRate> best_published(const Record& record);

}  // namespace gpubench
