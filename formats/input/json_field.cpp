#include "formats/input/json_field.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/error.hpp"

namespace gpubench {
namespace {

// Beyond any true figure, and near enough to 1 that the ratio or product of a few is finite.
constexpr double largest_figure = 1e60;

}  // namespace

JsonField JsonField::operator[](std::string_view key) const {
  if (!*this) return {nullptr, this, key};
  if (!json_->is_object()) refuse("an object");
  for (const auto& [name, value] : json_->get_ref<const Json::object_t&>()) {
    if (name == key) return {&value, this, key};
  }
  return {nullptr, this, key};
}

JsonField JsonField::needed() const {
  if (!*this) throw UsageError(fmt::format("\"{}\" is missing", path()));
  return *this;
}

std::string JsonField::text() const {
  if (!*this) return {};
  if (!json_->is_string()) refuse("text in quotes");
  return json_->get_ref<const std::string&>();
}

std::vector<std::string> JsonField::texts() const {
  return list([](const JsonField& item) { return item.text(); });
}

bool JsonField::flag() const {
  if (!*this) return false;
  if (json_->is_boolean()) return json_->get<bool>();
  // Data frames write true as 1.0 in a column that has gaps.
  if (*json_ != 0 && *json_ != 1) refuse("true or false");
  return *json_ == 1;
}

double JsonField::number() const {
  if (!*this) return 0;
  const double value = json_->is_number() ? json_->get<double>() : -1;
  if (value < 0 || value > largest_figure) refuse("a number from 0 to 1e60");
  return value;
}

std::vector<double> JsonField::numbers() const {
  return list([](const JsonField& item) { return item.needed().number(); });
}

double JsonField::positive() const {
  const double value = needed().json_->is_number() ? json_->get<double>() : 0;
  if (value < 1 / largest_figure || value > largest_figure) refuse("a number from 1e-60 to 1e60");
  return value;
}

std::uint64_t JsonField::count() const {
  if (!*this) return 0;
  if (json_->is_number_unsigned()) return json_->get<std::uint64_t>();
  // Data frames write 12 as 12.0.
  const double value = json_->is_number() ? json_->get<double>() : -1;
  if (value < 0 || value >= 0x1p64 || value != std::floor(value)) refuse("a whole number");
  return static_cast<std::uint64_t>(value);
}

std::string JsonField::setting() const {
  return json_->is_string() ? text() : std::to_string(count());
}

void JsonField::refuse(const std::string& valid) const {
  throw UsageError(path(), one_line(*json_), "must be " + valid);
}

std::string JsonField::path() const {
  const std::string above = parent_ != nullptr ? parent_->path() : "";
  return (above.empty() ? "" : above + ".") + std::string(key_);
}

}  // namespace gpubench
