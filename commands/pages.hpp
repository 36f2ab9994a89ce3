#pragma once

#include "commands/commands.hpp"

namespace gpubench::commands {

// Where a document goes, for the commands that read records.
class PageOutput {
 public:
  // Throws a UsageError for a place that cannot be written, or that is one of the inputs.
  explicit PageOutput(PageRequest request);

  [[nodiscard]] bool is_csv() const { return extension_ == ".csv"; }
  // `document` is told whether figures can be shown. False if they could not be drawn.
  [[nodiscard]] bool write(const Session& session,
                           const std::function<Document(bool figures)>& document,
                           const std::function<report::Rows(report::RowFormat)>& rows) const;

 private:
  void refuse_input(const char* key, const std::string& path) const;
  [[nodiscard]] std::string write_figures(const Session& session, const Document& document) const;

  PageRequest request_;
  std::string extension_;
};

}  // namespace gpubench::commands
