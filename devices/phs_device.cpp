#include "devices/phs_device.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "core/error.hpp"
#include "devices/foreign/device.hpp"
#include "devices/foreign/worker.hpp"

namespace gpubench {
namespace {

using foreign::Message;

// A scheme that lacks the cost gets 0.
std::string cost_argument(const Params& params, const std::string& key) {
  for (const auto& field : params.fields()) {
    if (field.key != key) continue;
    if (std::get<std::uint64_t>(field.value) <= max_u32) return field.text();
    throw Infeasible(fmt::format("PHS() needs a {} that fits in 32 bits", key));
  }
  return "0";
}

class PhsCaller final : public foreign::Caller {
 public:
  PhsCaller(const std::string& file, const Params& params)
      : code_{"library", file, cost_argument(params, "tcost"), cost_argument(params, "mcost"),
              std::to_string(params.output_bytes())} {}

  [[nodiscard]] Message code() const override { return code_; }
  [[nodiscard]] Message job(const Input& input) const override {
    return {std::string(input.password.begin(), input.password.end()),
            std::string(input.salt.begin(), input.salt.end())};
  }
  [[nodiscard]] Bytes hash_in(const std::string& output) const override { return to_bytes(output); }

 private:
  Message code_;
};

class PhsDevice final : public foreign::ForeignDevice {
 public:
  PhsDevice(const std::string& path, std::string file)
      : ForeignDevice("phs", path, {file}), file_(std::move(file)) {}

 private:
  [[nodiscard]] std::unique_ptr<foreign::Caller> caller_for(const Params& params) const override {
    return std::make_unique<PhsCaller>(file_, params);
  }

  std::string file_;
};

// Empty unless the loader refuses it. A crash or a hang will happen again, as a record's error.
std::string loader_complaint(const std::string& file) {
  constexpr double patience_seconds = 5;
  try {
    const foreign::Worker trial({"library", file, "0", "0", "0"}, patience_seconds);
    return "";
  } catch (const foreign::Refusal& error) {
    return error.what();
  } catch (const DeviceError&) {
    return "";
  }
}

}  // namespace

DevicePtr open_phs_device(const std::string& path) {
  const std::string valid = "give a shared library that exports PHS()";
  if (path.empty()) throw UsageError(keyed("device"), "phs:", valid);
  // The loader looks for a bare name only in the system's folders.
  const bool is_here = path.find('/') == std::string::npos && access(path.c_str(), F_OK) == 0;
  const std::string file = is_here ? "./" + path : path;
  if (const std::string complaint = loader_complaint(file); !complaint.empty()) {
    throw UsageError(keyed("device"), "phs:" + path, fmt::format("{}; {}", complaint, valid));
  }
  return std::make_shared<PhsDevice>(path, file);
}

}  // namespace gpubench
