#pragma once

#include <nlohmann/json.hpp>

#include "formats/input/json_stream.hpp"
#include "measure/records/files/results.hpp"

// Records as JSON objects.
namespace gpubench {

class JsonField;

inline constexpr int schema_version = 1;

// Zero and the empty string stand for "not known" or "not set", which JSON spells null.
template <class Value>
Json if_set(const Value& value) {
  return value == Value{} ? Json() : Json(value);
}

// `scheme`, `params` and `memory_bytes`.
void add_params(Json& record, const Params& params);
ParamsPtr read_params(const JsonField& json);
Json json_of(const DeviceInfo& device);
Json json_of(const Record& record);

// Whether the object says that it is a record, of whatever schema or kind.
bool is_record(const Json& object);
// Adds a record of any kind that this release knows, and returns what had to be passed over. Throws
// a UsageError that names the field; the caller says where.
std::string add_result(const Json& record, Results& into);

}  // namespace gpubench
