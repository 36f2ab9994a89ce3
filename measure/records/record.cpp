#include "measure/records/record.hpp"

#include <algorithm>

namespace gpubench {

std::string_view name_of(Role role) { return role == Role::defender ? "defender" : "attacker"; }

std::string_view name_of(Source source) {
  if (source == Source::measured) return "measured";
  return source == Source::modelled ? "modelled" : "imported";
}

std::string_view name_of(Status status) {
  if (status == Status::ok) return "ok";
  if (status == Status::infeasible) return "infeasible";
  return status == Status::error ? "error" : "mismatch";
}

std::string_view name_of(DeviceKind kind) { return kind == DeviceKind::gpu ? "gpu" : "cpu"; }

void Record::fail(Status how, std::string why) {
  status = how;
  reason = std::move(why);
  figures.reset();
  warnings.clear();  // they qualify figures, and some quote them
}

void Record::refuse(const Infeasible& cause) {
  fail(Status::infeasible, cause.what());
  bytes_needed = cause.bytes_needed;
  bytes_free = cause.bytes_free;
}

std::uint64_t busy_cores(const Record& defender) {
  const std::uint64_t at_once = defender.figures ? defender.figures->tuning.batch : 0;
  if (at_once == 0) return defender.cores;
  return std::min(defender.cores, at_once * defender.params->parallelism());
}

}  // namespace gpubench
