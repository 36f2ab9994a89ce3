#include "measure/records/files/results.hpp"

#include <filesystem>
#include <fstream>

#include "core/units.hpp"
#include "measure/records/files/hashcat.hpp"
#include "measure/records/files/imports.hpp"
#include "measure/records/files/json.hpp"
#include "measure/records/rounds.hpp"

namespace gpubench {
namespace {

void read_records(TextReader& reader, Results& into, Remarks& remarks) {
  read_json_objects(
      reader,
      {.on_object = [&](const Json& object,
                        std::uint64_t line) { remarks.add(line, add_result(object, into)); },
       .on_damage = [&](std::uint64_t line,
                        std::string_view remark) { remarks.add(line, remark); }});
}

bool is_stored(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored);
}

// Growing the list of records would hold it twice over, while room that stays unused costs nothing.
std::size_t room_for_records(const std::vector<std::string>& paths) {
  std::uint64_t bytes = 0;
  for (const std::string& path : paths)
    bytes += is_stored(path) ? std::filesystem::file_size(path) : 0;
  return std::min(bytes, 256 * MiB) / KiB;
}

}  // namespace

void read_results(TextReader& reader, Results& into) {
  const std::size_t before = into.size();
  const std::size_t warned = into.warnings.size();
  Remarks remarks;
  if (holds_json(reader)) {
    read_records(reader, into, remarks);
  } else if (holds_hashcat_benchmark(reader)) {
    read_hashcat_benchmark(reader, into, remarks);
  } else if (reader.peek() != nullptr) {
    read_imports(reader, into, remarks);
  }
  remarks.append_to(into.warnings, reader);
  if (into.size() > before) return;
  if (into.warnings.size() == warned) reader.fail(0, "holds no records");
  throw UsageError(into.warnings[warned] + ", and the file holds no other");
}

Results read_results(const std::vector<std::string>& paths) {
  Results results;
  results.records.reserve(room_for_records(paths));
  for (const std::string& path : paths) {
    TextReader reader(path);
    read_results(reader, results);
  }
  merge_rounds(results.records);
  return results;
}

void parse_result_line(std::string_view line, Results& into) {
  TextReader reader(line, "record");
  read_json_objects(reader, {.on_object = [&](const Json& object, std::uint64_t) {
                      std::string warning = add_result(object, into);
                      if (!warning.empty()) into.warnings.push_back(std::move(warning));
                    }});
}

Results read_earlier_results(const std::string& path) {
  Results results;
  if (!is_stored(path)) return results;
  TextReader reader(path);
  if (const Line* first = reader.peek()) {
    const char start = first->text[first->text.find_first_not_of(" \t")];
    if (start != '{' && start != '\0' && (start == '[' || !holds_record(reader))) {
      reader.fail(
          first->number,
          "this is not a file of records, a JSON object a line, so none can be added to it");
    }
  }
  Remarks remarks;
  read_records(reader, results, remarks);
  remarks.append_to(results.warnings, reader);
  return results;
}

std::string bytes_to_append(const std::string& path, std::string_view line) {
  std::string start(4, '\0');
  std::ifstream file;
  if (is_stored(path)) file.open(path, std::ios::binary);
  start.resize(static_cast<std::size_t>(file.read(start.data(), std::ssize(start)).gcount()));
  const auto encoded = [&](std::string text) {
    return encoding_of(start) == utf8 ? text : take_converted(text, utf8, encoding_of(start));
  };
  std::string bytes = encoded(std::string(line) + '\n');
  if (start.empty()) return bytes;

  const std::string newline = encoded("\n");
  std::string end = newline;
  file.clear();
  file.seekg(-std::ssize(end), std::ios::end).read(end.data(), std::ssize(end));
  // Half a character of UTF-16 would put all that follows out of step.
  const bool split = file.tellg() % std::ssize(newline) != 0;
  if (end == newline && !split) return bytes;
  return std::string(split ? 1 : 0, '\0') + newline + bytes;
}

}  // namespace gpubench
