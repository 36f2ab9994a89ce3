#include "commands/study/dieharder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <set>

#include "core/text.hpp"
#include "core/units.hpp"
#include "cpu/engine.hpp"
#include "formats/input/json_field.hpp"
#include "measure/records/files/json.hpp"
#include "schemes/list.hpp"

namespace gpubench::study {
namespace {

// Diehard's and NIST's, but for the four that dieharder itself marks as suspect or not to be used.
constexpr std::array all_tests{0, 1, 2, 3, 4, 8, 9, 10, 11, 12, 13, 15, 16, 100, 101, 102};
constexpr std::array quick_tests{8, 100};

// One run of dieharder, which reads from a socket so that its end raises no SIGPIPE here.
class Dieharder final : public cpu::Observer {
 public:
  explicit Dieharder(int test) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw DeviceError("cannot make a socket for dieharder");
    socket_ = ends[0];
    std::vector<std::string> words = split(fmt::format("dieharder -g 200 -d {}", test), ' ');
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
      posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
    const int cause =
        posix_spawnp(&child_, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (cause == 0) return;
    close(socket_);
    throw UsageError(keyed("part"), dieharder_part,
                     "it needs dieharder on the PATH; on Debian or Ubuntu, install that package");
  }
  Dieharder(const Dieharder&) = delete;
  Dieharder& operator=(const Dieharder&) = delete;
  ~Dieharder() override {
    close(socket_);
    waitpid(child_, nullptr, 0);
  }

  // Only the last memory of a hash is left when it ends.
  void end(ByteView memory) override { memory_.assign(memory.begin(), memory.end()); }

  // Returns whether it wants more.
  bool feed() {
    for (ByteView rest = memory_; !rest.empty();) {
      const ssize_t sent = send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) return false;
      rest = rest.subspan(static_cast<std::size_t>(std::max<ssize_t>(sent, 0)));
      bytes += static_cast<std::uint64_t>(std::max<ssize_t>(sent, 0));
    }
    return !memory_.empty();
  }

  [[nodiscard]] std::string output() const {
    shutdown(socket_, SHUT_WR);
    std::string text;
    std::array<char, 4096> part{};
    for (ssize_t got = 0; (got = read(socket_, part.data(), part.size())) > 0;)
      text.append(part.data(), static_cast<std::size_t>(got));
    return text;
  }

  std::uint64_t bytes = 0;

 private:
  int socket_ = -1;
  pid_t child_ = 0;
  Bytes memory_;
};

}  // namespace

std::vector<RandomnessTest> run_dieharder(const ParamsPtr& params, bool quick,
                                          const std::function<void(const std::string&)>& progress) {
  std::vector<RandomnessTest> found;
  std::uint64_t serial = 0;
  for (const int test :
       quick ? std::span<const int>(quick_tests) : std::span<const int>(all_tests)) {
    Dieharder dieharder(test);
    do {
      progress(fmt::format("dieharder's test {} on {}", test, params->scheme().name));
      cpu::reference_hash(*params, {to_bytes(std::to_string(serial++)), to_bytes("dieharder")},
                          dieharder);
    } while (dieharder.feed());
    const std::size_t before = found.size();
    // name|ntup|tsamples|psamples|p-value|assessment
    for (const std::string& line : split(dieharder.output(), '\n')) {
      const std::vector<std::string> cells = split(replaced(line, " ", ""), '|');
      if (cells.size() != 6 || cells[4].find_first_not_of("0123456789.") != std::string::npos)
        continue;
      found.push_back({params, printable(cells[0]), std::stod("0" + cells[4]), printable(cells[5]),
                       dieharder.bytes});
    }
    if (found.size() == before)
      throw DeviceError(fmt::format("dieharder gave no result for its test {}", test));
  }
  return found;
}

std::string to_json_lines(std::span<const RandomnessTest> tests) {
  const Provenance provenance = here_and_now();
  std::string lines;
  for (const RandomnessTest& test : tests) {
    Json json;
    add_params(json, *test.params);
    json.update({{"test", test.name},
                 {"p_value", test.p_value},
                 {"assessment", test.assessment},
                 {"bytes", test.bytes},
                 {"commit", provenance.commit},
                 {"date", provenance.date}});
    lines += one_line(json) + "\n";
  }
  return lines;
}

std::vector<RandomnessTest> read_randomness_tests(const std::string& path) {
  std::vector<RandomnessTest> tests;
  TextReader reader(path);
  read_json_objects(
      reader, {.on_object = [&](const Json& object, std::uint64_t) {
        const JsonField json(object);
        tests.push_back({read_params(json), json["test"].needed().text(), json["p_value"].number(),
                         json["assessment"].needed().text(), json["bytes"].count()});
      }});
  return tests;
}

Claim judge_randomness(const Claim& claim, std::span<const RandomnessTest> tests,
                       std::string_view scheme) {
  std::map<std::string, std::size_t> counts;
  std::map<std::string, std::uint64_t> bytes;
  std::size_t results = 0;
  for (const RandomnessTest& test : tests) {
    if (test.params->scheme().name != scheme) continue;
    ++results;
    ++counts[test.assessment];
    bytes[test.name] = test.bytes;
  }
  if (results == 0) return claim.untested("it needs --part dieharder");
  std::uint64_t all = 0;
  for (const auto& [name, own] : bytes) all += own;
  const std::size_t failed = results - counts["PASSED"] - counts["WEAK"];
  return claim.decided(
      failed == 0,
      fmt::format("{} passed, {} weak and {} failed, in {} on {}", counts["PASSED"], counts["WEAK"],
                  failed, counted(bytes.size(), "test"), format_size(all)),
      "none may fail; chance alone makes one result in a hundred weak");
}

}  // namespace gpubench::study
