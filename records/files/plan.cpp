#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "input/cells.hpp"
#include "input/json_input.hpp"
#include "records/files/point.hpp"
#include "records/files/record_reader.hpp"
#include "records/files/sheet.hpp"

namespace gpubench {
namespace {

constexpr std::uint64_t max_points = 100'000;

class PlanReader {
 public:
  explicit PlanReader(TextReader& reader) : reader_(reader) {}

  Plan read() {
    if (holds_json(reader_)) {
      read_json_objects(
          reader_,
          {.on_object = [&](const Json& object, std::uint64_t line) { add_object(object, line); },
           .on_torn = [&](std::uint64_t line) { add_torn(line); }});
    } else if (reader_.peek() != nullptr) {
      PointReader points(true);
      read_sheet(
          reader_,
          {.wants = is_parameter,
           .no_header = "expected records, JSON objects, or a table under a header such as "
                        "scheme,memory,tcost",
           .on_row = [&](const TableRow& row, std::uint64_t line) { add(points.read(row), line); }},
          remarks_);
    }
    // Only a run leaves torn lines. In a plan that someone wrote, one is a mistake.
    if (first_torn_ != 0 && !has_records_)
      reader_.fail(first_torn_, "not JSON: the object is never closed");
    if (plan_.points.empty()) reader_.fail(0, "holds no parameter sets");
    remarks_.append_to(plan_.notes, reader_);
    return std::move(plan_);
  }

 private:
  void add(const ParsedPoint& point, std::uint64_t line) {
    remarks_.add(line, point.remark);
    if (!point.params || !seen_.insert(point.params->describe()).second) return;
    const Scheme& scheme = point.params->scheme();
    for (const Field& field : point.params->fields()) {
      const auto setting = std::ranges::find(scheme.settings, field.key, &Setting::key);
      if (setting != scheme.settings.end() && setting->hash_only) {
        throw UsageError(field.key, field.text(), "only whole hashes can be measured");
      }
    }
    if (seen_.size() > max_points)
      throw UsageError("more than the limit of 100,000 parameter sets");
    plan_.points.push_back(point.params);
  }

  void add_torn(std::uint64_t line) {
    if (first_torn_ == 0) first_torn_ = line;
    remarks_.add(line, std::string(torn_remark));
  }

  void add_object(const Json& object, std::uint64_t line) {
    if (is_record(object)) {
      has_records_ = true;
      Results one;
      remarks_.add(line, add_result(object, one));
      for (const Record& record : one.records) add({record.params}, line);
      for (const TradeoffRecord& record : one.tradeoffs) add({record.params}, line);
      return;
    }
    TableRow row(DecimalMark::point);
    for (const auto& [heading, value] : flatten(object, "params")) {
      const Column column = column_for(heading);
      if (heading == "schema") continue;
      if (column.key.empty()) refuse_misspelt(heading);
      if (is_parameter(column.key)) {
        row.add(column, with_plain_spaces(value.text));
      } else if (column.key != "notes") {
        remarks_.add(line, "ignored the key " + in_quotes(heading));
      }
    }
    add(PointReader(false).read(row), line);
  }

  TextReader& reader_;
  Plan plan_;
  Remarks remarks_;
  std::set<std::string> seen_;
  std::uint64_t first_torn_ = 0;
  bool has_records_ = false;
};

}  // namespace

Plan read_plan(TextReader& reader) { return PlanReader(reader).read(); }

Plan read_plan(const std::string& path) {
  TextReader reader(path);
  return read_plan(reader);
}

}  // namespace gpubench
