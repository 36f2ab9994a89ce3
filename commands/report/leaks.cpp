#include "commands/report/leaks.hpp"

#include <fmt/core.h>

#include "commands/report/naming.hpp"
#include "commands/report/tables.hpp"
#include "core/text.hpp"
#include "formats/document/format.hpp"

namespace gpubench::report {
namespace {

std::string share_cell(double share) { return format_value(100 * share, Unit::number) + "%"; }

Table leak_table(std::span<const LeakRecord> records, std::string_view leak) {
  Table table{{"hash", "work", "memory", "card", "ceiling/s", "with the leak", "gain"}, "lrrlrrr"};
  for (const LeakRecord& record : records) {
    if (record.leak != leak) continue;
    const std::string label = set_label(*record.params);
    if (record.status != Status::ok)
      table.rows.push_back(
          {label, {"not counted: " + shortened(record.reason, 300), Tone::caution}});
    for (const LeakCeiling& card : record.ceilings) {
      table.rows.push_back(
          {label, share_cell(record.work_share), share_cell(record.memory_share),
           short_id(card.device),
           bounded(Origin::modelled, format_large(card.honest_hashes_per_second)),
           bounded(Origin::modelled, format_large(card.hashes_per_second)),
           format_value(card.hashes_per_second / card.honest_hashes_per_second, Unit::ratio)});
    }
  }
  return table;
}

}  // namespace

Blocks leak_blocks(std::span<const LeakRecord> records) {
  const std::string basis =
      "The work and the memory with which a guess can then be rejected, as shares of the whole "
      "hash's, "
      "with nothing computed twice. They are counted on its graph, and the ceilings are modelled. ";
  Blocks blocks;
  add_table(blocks, "If the first address that depends on the password is seen",
            basis + "A hash with no such address gives nothing away.",
            leak_table(records, LeakRecord::addresses));
  add_table(
      blocks, "If the memory is read as it stood at the end",
      basis +
          "A guess stops at the oldest block that is still there. Where later steps can be undone, "
          "as those that xor into a block often can, an attacker can reach older ones and pay "
          "less.",
      leak_table(records, LeakRecord::memory));
  return blocks;
}

}  // namespace gpubench::report
