#include "eval/record.hpp"

namespace gpubench::eval {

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

}  // namespace gpubench::eval
