#include "devices/cmd_device.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <set>

#include "core/error.hpp"
#include "core/host.hpp"
#include "core/text.hpp"
#include "devices/foreign/device.hpp"
#include "devices/foreign/printed_hash.hpp"
#include "schemes/list.hpp"

namespace gpubench {
namespace {

using foreign::Message;
using Words = std::vector<std::string>;

[[noreturn]] void refuse(const std::string& text, const std::string& why) {
  throw UsageError(keyed("device"), "cmd:" + text, why);
}

// Blanks part words, except inside quotes of either kind. Nothing else is special.
Words split_words(const std::string& text) {
  Words words;
  bool in_word = false;
  char quote = 0;
  for (const char letter : text) {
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
  if (quote != 0) refuse(text, fmt::format("a {} quote is never closed", quote));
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

void check_placeholders(const std::string& text, const Words& words) {
  Words known{"password", "salt", "scheme"};
  for (const Scheme& scheme : schemes()) {
    for (const Setting& setting : scheme.settings) {
      if (setting.hash_only || std::ranges::count(known, setting.key) != 0) continue;
      known.push_back(setting.key);
    }
  }
  for (const std::string& name : placeholders_in(words)) {
    if (std::ranges::count(known, name) != 0) continue;
    refuse(text, fmt::format("{{{}}} is no placeholder; there are {}", name, join(known)));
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

// The program, and any argument such as a script or a jar.
Words possible_files(Words words) {
  words.front() = locate(words.front());
  return words;
}

class CmdCaller final : public foreign::Caller {
 public:
  CmdCaller(Words words, const Params& params)
      : words_(std::move(words)),
        values_{{"scheme", params.scheme().name}, {"password", ""}, {"salt", ""}},
        output_bytes_(params.output_bytes()) {
    for (const Setting& setting : params.scheme().settings) {
      if (!setting.fallback.empty() && !setting.hash_only) values_[setting.key] = setting.fallback;
    }
    for (const Field& field : params.fields()) values_[field.key] = field.text();
    for (const std::string& name : placeholders_in(words_)) {
      if (name == "password") feeds_password_ = false;
      if (values_.contains(name)) continue;
      throw Infeasible(
          fmt::format("the template has {{{}}}, which {} lacks", name, params.scheme().name));
    }
  }

  [[nodiscard]] Message code() const override { return {"program"}; }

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
      : ForeignDevice("cmd", text, possible_files(words)), words_(std::move(words)) {}

 private:
  [[nodiscard]] std::unique_ptr<foreign::Caller> caller_for(const Params& params) const override {
    return std::make_unique<CmdCaller>(words_, params);
  }

  Words words_;
};

}  // namespace

DevicePtr open_cmd_device(const std::string& text) {
  const Words words = split_words(text);
  if (words.empty()) {
    refuse(text,
           "give a command, as in 'cmd:./my-hash {password} {salt} {outlen} {tcost} {mcost}'");
  }
  check_placeholders(text, words);
  if (placeholders_in(std::span(words).first(1)).empty() && locate(words.front()).empty()) {
    refuse(text, fmt::format("found no program {} that can be run; no shell reads the template, "
                             "so write ./NAME for one here, and ~ in full",
                             printable(words.front())));
  }
  return std::make_shared<CmdDevice>(text, words);
}

}  // namespace gpubench
