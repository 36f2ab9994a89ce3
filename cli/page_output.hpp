// Where a document goes, for the commands that read records and write a page.
#pragma once

#include <functional>

#include "cli/command.hpp"
#include "commands/report/report.hpp"

namespace gpubench {

std::vector<Flag> page_flags();

class PageOutput {
 public:
  // Throws a UsageError for a place that cannot be written, or that is one of the inputs.
  explicit PageOutput(const Arguments& arguments);

  [[nodiscard]] bool is_printed() const { return format_ == Format::text; }
  [[nodiscard]] bool is_csv() const { return format_ == Format::csv; }
  // `document` is told whether figures can be shown. Returns the exit status.
  [[nodiscard]] int write(const std::function<Document(bool figures)>& document,
                          const std::function<report::Csv()>& csv) const;

 private:
  enum class Format : std::uint8_t { text, html, markdown, latex, csv };
  static Format format_of(const std::string& path);

  std::vector<std::string> inputs_;
  std::string path_;
  std::optional<std::string> folder_;
  Format format_ = Format::text;
};

}  // namespace gpubench
