#include "tests/input/every_reader.hpp"

#include <functional>

#include "core/text.hpp"
#include "formats/input/text.hpp"
#include "measure/ceiling/cards.hpp"
#include "measure/records/files/results.hpp"
#include "measure/records/files/vectors.hpp"
#include "measure/records/stored/inventory.hpp"

namespace gpubench {
namespace {

void require(bool holds, const std::string& what) {
  if (!holds) throw std::logic_error(what);
}

int accepts(const std::function<void()>& read) {
  try {
    read();
    return 1;
  } catch (const UsageError& error) {
    const std::string message = error.what();
    require(message.starts_with("input:") && message == printable(message) && message.size() < 2000,
            "a bad message: " + message);
    return 0;
  }
}

// Whatever was read must come back the same once it is written.
void check(const Record& record) {
  require(record.figures.has_value() == (record.status == Status::ok), "figures without ok");
  require(!record.figures || record.figures->rate.median > 0, "a rate of zero");
  const std::string line = to_json(record);
  Results again;
  parse_result_line(line, again);
  require(to_json(again.records.at(0)) == line, "changed by writing: " + line);
}

}  // namespace

int feed_every_reader(std::string_view bytes) {
  Results results;
  const int as_results = accepts([&] {
    TextReader reader(bytes, "input");
    read_results(reader, results);
    require(results.size() != 0, "no records");
  });
  for (const Record& record : results.records) check(record);
  return as_results + accepts([&] {
           TextReader reader(bytes, "input");
           require(!read_plan(reader).points.empty(), "an empty plan");
         }) +
         accepts([&] {
           TextReader reader(bytes, "input");
           Inventory inventory(Purpose::gate);
           inventory.read(reader);
           require(!inventory.groups.empty() || inventory.without_hash != 0, "an empty inventory");
         }) +
         accepts([&] { require(!parse_known_answers(bytes, "input").empty(), "no answers"); }) +
         accepts([&] { require(!read_cards(TextReader(bytes, "input")).empty(), "no cards"); });
}

}  // namespace gpubench
