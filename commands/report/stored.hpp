// What is stored today and what its theft would cost, as `check`, a report and the brief tell it.
#pragma once

#include "commands/advice/audit.hpp"
#include "formats/document/document.hpp"

namespace gpubench::report {

// "bcrypt tcost=10"
std::string brief_name(const Params& params);
std::string brief_name(const StoredSet& set);
// The same with no key in it: "bcrypt with a time cost of 10".
std::string name_in_words(const StoredSet& set);

// For a reader who would not take "$4.9e-7".
std::string plain_dollars(double dollars);
// To one digit, for an order of magnitude.
std::string rough_dollars(double dollars);
inline constexpr const char* custom_hardware_limits =
    "The cost on custom hardware is an order of magnitude, and no bound. It is fitted to mining "
    "chips, "
    "is untested on these schemes, and leaves out the millions that a chip costs to design.";
// "NVIDIA H100 SXM at $1.94 an hour, its rent on 2026-11-01"
std::string rent_in_words(const Rent& rent);

// Of trying a list on every account, and of the sets that are the cheap part of that.
std::string breach_in_words(const advice::Audit& audit, std::string (*name)(const StoredSet&));
inline constexpr const char* lists_illustration =
    "As an illustration only: among about a billion leaked passwords (Pwdb), the commonest "
    "thousand "
    "made up 6.6% and the commonest million 36%.";

// A short table and those words, under a heading. Nothing if no set was checked.
Blocks stored_section(const advice::Audit& audit, bool is_minor);

}  // namespace gpubench::report
