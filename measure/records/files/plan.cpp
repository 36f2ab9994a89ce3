#include <set>

#include "formats/input/cells.hpp"
#include "formats/input/json_input.hpp"
#include "measure/records/files/json.hpp"
#include "measure/records/files/point.hpp"
#include "measure/records/files/sheet.hpp"

namespace gpubench {
namespace {

constexpr std::uint64_t max_points = 100'000;

class PlanReader {
 public:
  PlanReader(TextReader& reader, Purpose purpose) : reader_(reader), purpose_(purpose) {}

  Plan read() {
    if (holds_json(reader_)) {
      read_json_objects(
          reader_,
          {.on_object = [&](const Json& object, std::uint64_t line) { add_object(object, line); },
           .on_damage = [&](std::uint64_t line,
                            std::string_view remark) { add_damage(line, remark); }});
    } else if (reader_.peek() != nullptr) {
      PointReader points(true, purpose_);
      read_sheet(reader_,
                 {.wants = is_parameter,
                  .no_header = "expected records, JSON objects, or a table under a header such as "
                               "scheme,memory,tcost",
                  .on_row = [&](TableRow& row) { add(points.read(row)); },
                  .takes_every_row = is_gate()},
                 remarks_);
    }
    // Only a run leaves damaged lines. In a plan that someone wrote, one is a mistake.
    if (first_damage_ != 0 && (!has_records_ || is_gate()))
      reader_.fail(first_damage_, "not JSON: this is no whole object");
    if (plan_.points.empty()) reader_.fail(0, "holds no parameter sets");
    remarks_.append_to(plan_.notes, reader_);
    return std::move(plan_);
  }

 private:
  [[nodiscard]] bool is_gate() const { return purpose_ == Purpose::gate; }

  void add(const ParamsPtr& params) {
    if (!params || !seen_.insert(params->describe()).second) return;
    for (const Field& field : params->fields()) {
      const Setting* setting = params->scheme().setting(field.key);
      if (setting != nullptr && setting->hash_only)
        throw UsageError(field.key, field.text(), "only whole hashes can be measured");
    }
    if (seen_.size() > max_points)
      throw UsageError("more than the limit of 100,000 parameter sets");
    plan_.points.push_back(params);
  }

  void add_damage(std::uint64_t line, std::string_view remark) {
    if (first_damage_ == 0) first_damage_ = line;
    remarks_.add(line, remark);
  }

  void add_object(const Json& object, std::uint64_t line) {
    if (is_record(object)) {
      has_records_ = true;
      Results one;
      remarks_.add(line, add_result(object, one));
      if (is_gate() && one.size() == 0) throw UsageError("this record is of an unknown kind");
      for (const Record& record : one.records) add(record.params);
      for (const TradeoffRecord& record : one.tradeoffs) add(record.params);
      for (const LeakRecord& record : one.leaks) add(record.params);
      return;
    }
    TableRow row(DecimalMark::point);
    for (const auto& [heading, value] : flatten(object, "params")) {
      const Column column = column_for(heading);
      if (is_gate() && !value.is_string && value.text.find('{') != std::string::npos)
        throw UsageError(
            "an object lies within this one; give each parameter set an object of its own");
      if (heading == "schema") continue;
      refuse_misspelt(column);
      if (is_parameter(column.key)) {
        row.add(column, with_plain_spaces(value.text));
      } else {
        row.add_unread(column, with_plain_spaces(value.text));
      }
    }
    add(PointReader(false, purpose_).read(row));
    for (const TableCell& cell : row.unread()) {
      if (cell.column.key != "notes" && !row.read_after_all.contains(cell.column.heading))
        remarks_.add(line, "ignored the key " + in_quotes(cell.column.heading));
    }
    for (const std::string& remark : row.remarks) remarks_.add(line, remark);
  }

  TextReader& reader_;
  Purpose purpose_;
  Plan plan_;
  Remarks remarks_;
  std::set<std::string> seen_;
  std::uint64_t first_damage_ = 0;
  bool has_records_ = false;
};

}  // namespace

Plan read_plan(TextReader& reader, Purpose purpose) { return PlanReader(reader, purpose).read(); }

Plan read_plan(const std::string& path) {
  TextReader reader(path);
  return read_plan(reader);
}

}  // namespace gpubench
