#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "formats/input/json_stream.hpp"
#include "measure/records/advice.hpp"
#include "measure/records/record.hpp"
#include "measure/records/tradeoff_record.hpp"

// The pieces that records of every kind share. It is slow to compile, so no header includes it.
namespace gpubench {

inline constexpr int schema_version = 1;

// Zero and the empty string stand for "not known" or "not set", which JSON spells null.
template <class Value>
Json if_set(const Value& value) {
  return value == Value{} ? Json() : Json(value);
}

// `scheme`, `params` and `memory_bytes`.
void add_params(Json& record, const Params& params);
void add_provenance(Json& record, const Provenance& provenance);
void add_advice(Json& record, const Advice& advice);

// Each throws a UsageError that names the field; the caller says where.
ParamsPtr read_params(const Json& record);
Provenance read_provenance(const Json& record);
std::shared_ptr<const Advice> read_advice(const Json& record);
TradeoffRecord read_tradeoff(const Json& record);

}  // namespace gpubench
