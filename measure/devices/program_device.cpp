#include "measure/devices/program_device.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <set>

#include "core/error.hpp"
#include "core/host.hpp"
#include "core/text.hpp"
#include "measure/devices/foreign/device.hpp"
#include "measure/devices/foreign/fingerprint.hpp"
#include "measure/devices/foreign/printed_hash.hpp"
#include "schemes/list.hpp"

namespace gpubench {
namespace {

using foreign::Message;
using Words = std::vector<std::string>;

[[noreturn]] void refuse(const std::string& id, const std::string& why) {
  throw UsageError(keyed("device"), id, why);
}

// Blanks part words, except inside quotes of either kind. Nothing else is special.
Words split_words(const std::string& id) {
  Words words;
  bool in_word = false;
  char quote = 0;
  for (const char letter : id.substr(id.find(':') + 1)) {
    if (quote == 0 && std::string_view(" \t\n").find(letter) != std::string_view::npos) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (letter == quote) {
      quote = 0;
    } else if (quote == 0 && (letter == '\'' || letter == '"')) {
      quote = letter;
    } else {
      words.back() += letter;
    }
  }
  if (quote != 0) refuse(id, fmt::format("a {} quote is never closed", quote));
  return words;
}

// Replaces each {name}. What goes in is not read again, so a password may hold braces.
std::string fill(std::string_view word, const std::function<std::string(std::string)>& value_of) {
  std::string filled;
  while (!word.empty()) {
    const std::size_t end = word.find_first_not_of("abcdefghijklmnopqrstuvwxyz_-", 1);
    if (word.front() == '{' && end != std::string_view::npos && end > 1 && word[end] == '}') {
      filled += value_of(std::string(word.substr(1, end - 1)));
      word.remove_prefix(end + 1);
    } else {
      filled += word.front();
      word.remove_prefix(1);
    }
  }
  return filled;
}

std::set<std::string> placeholders_in(std::span<const std::string> words) {
  std::set<std::string> names;
  for (const std::string& word : words) {
    fill(word, [&](std::string name) { return *names.insert(std::move(name)).first; });
  }
  return names;
}

void check_placeholders(const std::string& id, const Words& words) {
  Words known{"password", "salt", "scheme"};
  for (const Scheme& scheme : schemes()) {
    for (const Setting& setting : scheme.settings) {
      if (setting.hash_only || std::ranges::count(known, setting.key) != 0) continue;
      known.push_back(setting.key);
    }
  }
  for (const std::string& name : placeholders_in(words)) {
    if (std::ranges::count(known, name) != 0) continue;
    refuse(id, fmt::format("{{{}}} is no placeholder; there are {}", name, join(known)));
  }
}

// Empty if there is none that can be run.
std::string locate(const std::string& program) {
  const auto is_executable = [](const std::filesystem::path& path) {
    return access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path);
  };
  if (program.find('/') != std::string::npos) return is_executable(program) ? program : "";
  const std::string folders = host::environment("PATH");
  for (const std::string& folder : split(folders.empty() ? "/bin:/usr/bin" : folders, ':')) {
    const std::filesystem::path path = std::filesystem::path(folder) / program;
    if (is_executable(path)) return path;
  }
  return "";
}

void require_program(const std::string& id, const std::string& program) {
  if (!locate(program).empty()) return;
  refuse(id, fmt::format("found no program {} that can be run; no shell reads the template, "
                         "so write ./NAME for one here, and ~ in full",
                         printable(program)));
}

// Of the program, and of any argument such as a script or a jar.
std::string fingerprint_of(Words words) {
  words.front() = locate(words.front());
  return foreign::fingerprint(words);
}

class CmdCaller final : public foreign::Caller {
 public:
  CmdCaller(Words words, const Params& params)
      : words_(std::move(words)), values_(params.settings()), output_bytes_(params.output_bytes()) {
    values_.insert({{"scheme", params.scheme().name}, {"password", ""}, {"salt", ""}});
    for (const std::string& name : placeholders_in(words_)) {
      if (name == "password") feeds_password_ = false;
      if (values_.contains(name)) continue;
      throw Infeasible(
          fmt::format("the template has {{{}}}, which {} lacks", name, params.scheme().name));
    }
  }

  [[nodiscard]] Message job(const Input& input) const override {
    Settings values = values_;
    values["password"].assign(input.password.begin(), input.password.end());
    values["salt"].assign(input.salt.begin(), input.salt.end());
    Message job{feeds_password_ ? values["password"] : ""};
    for (const std::string& word : words_) {
      job.push_back(fill(word, [&](const std::string& name) { return values.at(name); }));
      if (job.back().find('\0') == std::string::npos) continue;
      throw Infeasible("a program's argument cannot hold the zero byte of this password or salt");
    }
    return job;
  }

  [[nodiscard]] Bytes hash_in(const std::string& output) const override {
    return foreign::printed_hash(output, output_bytes_);
  }

 private:
  Words words_;
  Settings values_;
  std::uint64_t output_bytes_;
  bool feeds_password_ = true;
};

class CmdDevice final : public foreign::ForeignDevice {
 public:
  CmdDevice(const std::string& text, Words words)
      : ForeignDevice("cmd", text, {"program"}, fingerprint_of(words)), words_(std::move(words)) {}

 private:
  [[nodiscard]] std::unique_ptr<foreign::Caller> caller_for(
      const ParamsPtr& params) const override {
    return std::make_unique<CmdCaller>(words_, *params);
  }

  Words words_;
};

class LineCaller final : public foreign::Caller {
 public:
  explicit LineCaller(const Params& params)
      : start_(params.scheme().name), output_bytes_(params.output_bytes()) {
    for (const auto& [key, value] : params.settings()) start_ += fmt::format(" {}={}", key, value);
  }

  [[nodiscard]] Message job(const Input& input) const override {
    return {fmt::format("{} password={} salt={}\n", start_, to_hex(input.password),
                        to_hex(input.salt))};
  }

  [[nodiscard]] Bytes hash_in(const std::string& line) const override {
    const std::string word = line.substr(0, line.find(' '));
    const std::string why = foreign::excerpt(trimmed(std::string_view(line).substr(word.size())));
    if (word == "unsupported") throw Unsupported("the worker does not take this; it says " + why);
    if (word == "error") throw DeviceError("the worker failed; it says " + why);
    return foreign::printed_hash(line, output_bytes_);
  }

 private:
  std::string start_;
  std::uint64_t output_bytes_;
};

class WorkerDevice final : public foreign::ForeignDevice {
 public:
  using ForeignDevice::ForeignDevice;

 private:
  [[nodiscard]] std::unique_ptr<foreign::Caller> caller_for(
      const ParamsPtr& params) const override {
    return std::make_unique<LineCaller>(*params);
  }
};

}  // namespace

DevicePtr open_cmd_device(const std::string& text) {
  const std::string id = "cmd:" + text;
  const Words words = split_words(id);
  if (words.empty()) {
    refuse(id, "give a command, as in 'cmd:./my-hash {password} {salt} {outlen} {tcost} {mcost}'");
  }
  check_placeholders(id, words);
  if (placeholders_in(std::span(words).first(1)).empty()) require_program(id, words.front());
  return std::make_shared<CmdDevice>(text, words);
}

DevicePtr open_worker_device(const std::string& text) {
  const std::string id = "worker:" + text;
  const Words words = split_words(id);
  if (words.empty()) refuse(id, "give a command, as in 'worker:python3 my_worker.py'");
  require_program(id, words.front());
  Message code{"server"};
  code.insert(code.end(), words.begin(), words.end());
  return std::make_shared<WorkerDevice>("worker", text, code, fingerprint_of(words));
}

}  // namespace gpubench
