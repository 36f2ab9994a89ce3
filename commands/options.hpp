// How a user's text fills a request. The flags, the manual page, the completions and Python's
// keywords all come from here.
#pragma once

#include "commands/commands.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace gpubench::commands {

// What the user gave, by key. A switch has one empty value.
using Arguments = std::map<std::string, Names>;

enum class Takes : std::uint8_t { nothing, one, list /* parted by commas */, repeats };

struct Option {
  std::string key;
  std::string value;  // what the help calls it
  std::string help;
  Takes takes;
  std::function<void(const std::string&)> set;
  std::string group = "Options";
};

// A command, with its options bound to a request of its own. It is called once.
struct Command {
  std::string name;
  std::string summary;
  Names examples;            // the first is also in the program's own help
  std::string files_help{};  // empty if it takes none
  Names* files = nullptr;
  std::vector<Option> options{};
  std::function<void(const Arguments&)> check_keys = [](const Arguments&) {};
  std::function<bool()> call{};

  // Returns whether it passed.
  [[nodiscard]] bool run(const Arguments& arguments, const Names& given_files) const;

  template <class Request, class Outcome>
  Request& calls(Outcome (*function)(Session&, const Request&), Session& session) {
    const auto request = std::make_shared<Request>();
    call = [function, &session, request] { return function(session, *request).passed; };
    return *request;
  }

  template <class Value, class Parse>
  void add(const std::string& key, const char* value, std::string help, Value& target,
           const Parse& parse, Takes takes = Takes::one) {
    options.push_back({key, value, std::move(help), takes,
                       [key, &target, read = std::decay_t<Parse>(parse)](const std::string& text) {
                         target = read(keyed(key), text);
                       }});
  }
  void add(const std::string& key, const char* value, std::string help, std::string& text);
  void add(const std::string& key, const char* value, std::string help, Names& names,
           Takes takes = Takes::repeats);
  void add(const std::string& key, std::string help, bool& is_on);
  void add_count(const std::string& key, std::string help, std::uint64_t& count,
                 std::uint64_t least, std::uint64_t most);
  // KEY_hex, and with `as_text` KEY too.
  void add_bytes(const std::string& key, const std::string& help, std::optional<Bytes>& bytes,
                 bool as_text = true);

  // Those that several commands have.
  void add_cards(Session& session);
  void add_prices(Prices& prices);
  void add_patience(double& seconds);
  void add_kernel_dir(std::string& folder);
  void add_sweep(sweep::SweepOptions& sweep);
  void add_page(PageRequest& page);
  enum class Offer : std::uint8_t { sweep, one_hash, search };
  void add_parameters(Grid& grid, Offer offer);
};

// Refuses more than a hash takes, naming `source`.
Bytes within_limit(std::string_view source, Bytes bytes);

Command devices_command(Session& session);
Command hash_command(Session& session);
Command verify_command(Session& session);
Command run_command(Session& session);
Command check_command(Session& session);
Command report_command(Session& session);
Command compare_command(Session& session);
Command tune_command(Session& session);
Command tradeoff_command(Session& session);
Command reproduce_command(Session& session);
std::vector<Command> all_commands(Session& session);

}  // namespace gpubench::commands
