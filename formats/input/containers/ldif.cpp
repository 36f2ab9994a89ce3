#include "core/bytes.hpp"
#include "core/text.hpp"
#include "formats/input/containers/containers.hpp"

namespace gpubench {

// RFC 2849: NAME: VALUE or NAME:: BASE64, which goes on in each line that starts with a blank.
void read_ldif_fields(TextReader& reader, const FieldHandlers& handlers) {
  while (std::optional<Line> line = reader.next()) {
    std::string text(trimmed(line->text));
    while (reader.peek() != nullptr && reader.peek()->text.starts_with(' ')) {
      text += trimmed(reader.peek()->text);
      reader.next();
      if (text.size() > max_line_bytes)
        reader.fail(line->number, "a value is longer than the limit of 16 MiB");
    }
    if (text.starts_with('#') || text == "-") {
      handlers.on_value({"", text, line->number});
      continue;
    }
    const std::size_t colon = text.find(':');
    const std::string name = lower_case(text.substr(0, std::min(colon, text.find(';'))));
    if (colon == std::string::npos || name.empty() ||
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-._") != std::string::npos)
      reader.fail(line->number,
                  "this is no line of LDIF, which is NAME: VALUE or goes on after a blank");
    handlers.on_value({"", text.substr(0, colon), line->number});
    std::string value = text.substr(colon + 1);
    if (value.starts_with(':')) {
      const std::optional<Bytes> bytes = from_base64(trimmed(value.substr(1)));
      if (!bytes) reader.fail(line->number, "the value after :: is not whole base64");
      value.assign(bytes->begin(), bytes->end());
    }
    handlers.on_value({name, value, line->number});
  }
}

}  // namespace gpubench
