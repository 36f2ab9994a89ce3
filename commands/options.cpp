#include "commands/options.hpp"

#include <fmt/core.h>

#include <charconv>

namespace gpubench::commands {
namespace {

std::string filled(std::string_view subject, const std::string& text) {
  if (text.empty()) throw UsageError(subject, text, "a value is missing");
  return text;
}

// "2.50/h" or "rtx4090=0.40/h", in dollars an hour.
Price parse_price(std::string_view text) {
  const std::size_t equals = text.rfind('=');
  const std::string card(equals == std::string_view::npos ? "" : trimmed(text.substr(0, equals)));
  std::string_view rest = trimmed(card.empty() ? text : text.substr(equals + 1));
  if (rest.starts_with('$')) rest.remove_prefix(1);
  double dollars = 0;
  const auto [end, error] =
      std::from_chars(rest.begin(), rest.end(), dollars, std::chars_format::fixed);
  const std::string unit = lower_case(replaced(std::string(end, rest.end()), " ", ""));
  const bool hourly = unit == "/h" || unit == "/hr" || unit == "/hour";
  if (error == std::errc{} && hourly && dollars >= 1e-6 && dollars <= 1e9) return {card, dollars};
  throw UsageError(
      keyed("gpu_price"), text,
      "needs the dollars that one GPU costs an hour, above zero, such as 2.50/h or rtx4090=0.40/h");
}

}  // namespace

bool Command::run(const Arguments& arguments, const Names& given_files) const {
  if (files != nullptr) *files = given_files;
  check_keys(arguments);
  for (const Option& option : options) {
    const auto given = arguments.find(option.key);
    if (given == arguments.end()) continue;
    if (given->second.size() > 1 && option.takes != Takes::repeats)
      throw UsageError(keyed(option.key) + " is given more than once; give it once");
    for (const std::string& text : given->second) option.set(text);
  }
  return call();
}

void Command::add(const std::string& key, const char* value, std::string help, std::string& text) {
  add(key, value, std::move(help), text, filled);
}

void Command::add(const std::string& key, const char* value, std::string help, Names& names,
                  Takes takes) {
  const auto set = [=, &names](const std::string& text) {
    if (takes == Takes::repeats) return names.push_back(filled(keyed(key), text));
    for (const std::string& item : split(text, ',')) {
      const std::string word = filled(keyed(key), std::string(trimmed(item)));
      if (std::ranges::count(names, word) == 0) names.push_back(word);
    }
  };
  options.push_back({key, value, std::move(help), takes, set});
}

void Command::add(const std::string& key, std::string help, bool& is_on) {
  options.push_back({key, "", std::move(help), Takes::nothing, [&](auto&) { is_on = true; }});
}

void Command::add_count(const std::string& key, std::string help, std::uint64_t& count,
                        std::uint64_t least, std::uint64_t most) {
  add(key, "N", std::move(help), count,
      [=](const auto& subject, auto& text) { return parse_count(subject, text, least, most); });
}

void Command::add_bytes(const std::string& key, const std::string& help,
                        std::optional<Bytes>& bytes, bool as_text) {
  if (as_text) {
    add(key, "TEXT", help, bytes,
        [](const auto& subject, auto& text) { return within_limit(subject, to_bytes(text)); });
  }
  add(key + "_hex", "HEX", as_text ? "the same, as bytes" : help, bytes,
      [key, &bytes](const auto& subject, auto& text) {
        if (bytes)
          throw UsageError(fmt::format("give either {} or {}, not both", keyed(key), subject));
        return within_limit(subject, parse_hex(subject, text));
      });
}

void Command::add_cards(Session& session) {
  options.push_back(
      {"cards", "FILE", "add the cards of a JSON file to the catalogue", Takes::repeats,
       [&](const std::string& path) { session.environment.catalogue.add_file(path); }});
}

void Command::add_prices(Prices& prices) {
  const auto set = [&](const std::string& text) {
    const Price price = parse_price(text);
    for (const Price& other : prices) {
      if (catalogue_id(other.card) != catalogue_id(price.card)) continue;
      throw UsageError(keyed("gpu_price"), text,
                       "give only one price for a card, and one with no card");
    }
    prices.push_back(price);
  };
  options.push_back({"gpu_price", "PRICE",
                     "dollars an hour in place of the built-in rents, as 2.50/h or h100=2.50/h",
                     Takes::repeats, set});
}

void Command::add_patience(double& seconds) {
  add("patience", "TIME", "for one hash of someone else's code, before it counts as hung", seconds,
      parse_seconds);
}

void Command::add_kernel_dir(std::string& folder) {
  add("kernel_dir", "DIR", "compile the kernel files there, as from devices --write-kernels",
      folder);
}

void Command::add_sweep(sweep::SweepOptions& sweep) {
  add("force", "measure again what the output already has", sweep.force);
  add("shard", "I/N", "only this share of the points (default: that of a Slurm array task)",
      sweep.shard, [](const auto& /*subject*/, auto& text) { return sweep::parse_shard(text); });
  add("dry_run", "list the points, with memory and expected time, and measure nothing",
      sweep.dry_run);
}

void Command::add_page(PageRequest& page) {
  files = &page.files;
  add("output", "PAGE", "write .html, .md, .tex or .csv, in place of printing the tables",
      page.output);
  add("figures", "DIR", "also write each figure there, as SVG and PDF", page.figures);
}

Bytes within_limit(std::string_view source, Bytes bytes) {
  if (bytes.size() <= max_input_bytes) return bytes;
  throw UsageError(fmt::format("{} is too long; give at most {} bytes", source, max_input_bytes));
}

std::vector<Command> all_commands(Session& session) {
  std::vector<Command> all;
  for (const auto make :
       {devices_command, hash_command, verify_command, run_command, check_command, report_command,
        compare_command, tune_command, tradeoff_command, reproduce_command})
    all.push_back(make(session));
  return all;
}

}  // namespace gpubench::commands
