#include "commands/stacks.hpp"

#include <fmt/core.h>

#include <bit>
#include <filesystem>

#include "commands/policy_file.hpp"
#include "core/disk_cache.hpp"
#include "formats/document/files.hpp"
#include "formats/input/json_field.hpp"
#include "formats/input/yaml.hpp"
#include "schemes/list.hpp"

namespace gpubench::commands {

std::string_view embedded_file(std::string_view name);

namespace {

// A worker's source is built in, so that it is at hand however this program was installed. Gives
// the device with the path of a copy for <NAME>, or nothing if there is no place for one.
std::optional<std::string> with_worker(const std::string& device) try {
  const std::size_t start = device.find('<');
  if (start == std::string::npos) return device;
  if (DiskCache::user_folder().empty()) return {};
  const std::string name = device.substr(start + 1, device.find('>') - start - 1);
  const std::string folder = DiskCache::user_folder() + "/lyra2-gpubench/workers/";
  std::filesystem::create_directories(folder);
  replace_file(folder + name, embedded_file(name));
  return replaced(device, "<" + name + ">", "'" + replaced(folder + name, "'", "'\"'\"'") + "'");
} catch (const std::runtime_error&) {
  return {};
}

std::string filled_in(std::string text, const Params& params) {
  Settings values = params.settings();
  const auto log2_mcost = std::countr_zero(params.count("mcost").value_or(1));
  values["log2_mcost"] = std::to_string(log2_mcost);
  values["yescrypt_cost"] = std::to_string(log2_mcost - 7);
  // OpenSSL's limit must also cover scrypt's small buffers.
  values["maxmem"] = std::to_string(params.memory_bytes() + MiB);
  for (const auto& [key, value] : values) text = replaced(std::move(text), "<" + key + ">", value);
  return std::string(trimmed(text));
}

}  // namespace

Stack::Stack(const std::string& name) : name_(lower_case(trimmed(name))) {
  TextReader reader(embedded_file("stacks.yaml"), "stacks.yaml");
  const Json all = read_yaml(reader);
  if (!all.contains(name_)) {
    std::vector<std::string> names;
    for (const auto& [key, value] : all.items()) names.push_back(key);
    throw UsageError(keyed("stack"), name, "must be one of " + join(names));
  }
  for (const Json& entry : all[name_]) {
    const JsonField offer(entry);
    offers_.push_back({{.scheme = &find_scheme(offer["scheme"].text()),
                        .pinned = settings_in(entry, "fixed"),
                        .least = limits_in(entry, "least"),
                        .most = limits_in(entry, "most")},
                       offer["code"].text(),
                       offer["own"].texts(),
                       offer["stand_in"].text(),
                       offer["settings"].text()});
  }
}

const Stack::Offer* Stack::offer_for(const Scheme& scheme) const {
  const auto offer =
      std::ranges::find(offers_, &scheme, [](const Offer& one) { return one.space.scheme; });
  return offer != offers_.end() ? &*offer : nullptr;
}

std::vector<std::string> Stack::schemes() const {
  std::vector<std::string> names;
  for (const Offer& offer : offers_) names.push_back(offer.space.scheme->name);
  return names;
}

void Stack::confine(advice::SearchSpace& space) const {
  const Offer* offer = offer_for(*space.scheme);
  if (offer == nullptr) {
    throw UsageError(keyed("stack"), name_,
                     fmt::format("it has no {}, only {}", space.scheme->name, join(schemes())));
  }
  // What its settings do not mention, it cannot change.
  Settings fixed = offer->space.pinned;
  for (const Setting& setting : space.scheme->settings) {
    if (setting.key != "mcost" &&
        offer->settings.find("<" + setting.key + ">") == std::string::npos)
      fixed.try_emplace(setting.key, setting.fallback);
  }
  for (const auto& [key, value] : fixed) {
    if (value.empty() || space.pinned.try_emplace(key, value).first->second == value) continue;
    throw UsageError(keyed(key), space.pinned.at(key),
                     fmt::format("{} takes only {}", name_, value));
  }
  space.least = offer->space.least;
  advice::tighten(space.most, offer->space.most);
}

std::vector<std::string> Stack::devices_for(const Scheme& scheme) const {
  std::vector<std::string> devices;
  const Offer* offer = offer_for(scheme);
  if (offer == nullptr) return devices;
  for (const std::string& own : offer->own_devices) {
    if (const auto device = with_worker(own)) devices.push_back(*device);
  }
  if (!offer->stand_in.empty()) devices.push_back(offer->stand_in);
  return devices;
}

void Stack::complete(Record& record) const {
  const Offer* offer = offer_for(record.params->scheme());
  if (offer == nullptr || !record.advice) return;
  Advice advice = *record.advice;
  if (record.device.id == offer->stand_in) {
    advice.stood_in_for = offer->code;
  } else if (std::ranges::count(devices_for(record.params->scheme()), record.device.id) != 0) {
    advice.timed_in = offer->code;
  }
  // Today's setting is in place already, and may be one that these settings cannot express.
  if (advice.recommended && advice.trials != 0)
    advice.settings = filled_in(offer->settings, *record.params);
  record.advice = std::make_shared<Advice>(advice);
}

}  // namespace gpubench::commands
