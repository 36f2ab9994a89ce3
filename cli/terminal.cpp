#include "cli/terminal.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <mutex>
#include <system_error>

#include "commands/options.hpp"

namespace gpubench {
namespace {

// There is one terminal. The lock also guards the members of ProgressLine.
std::mutex terminal;
bool progress_is_drawn = false;
bool output_is_dropped = false;

void erase_progress() {
  if (progress_is_drawn) std::fputs("\r\033[K", stderr);
  progress_is_drawn = false;
}

// It calls only what a signal handler may.
void say_last_words(int signal) {
  constexpr std::string_view words =
      "\ninterrupted: the finished records are saved; the same command goes on from here\n";
  std::ignore = write(STDERR_FILENO, words.data(), words.size());
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// Nothing if it is no terminal, or one that does not say.
std::optional<std::size_t> terminal_width(int descriptor) {
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return {};
  return size.ws_col;
}

bool is_open_as(const std::string& path, int descriptor) {
  struct stat named{};
  struct stat held{};
  return stat(path.c_str(), &named) == 0 && fstat(descriptor, &held) == 0 &&
         named.st_dev == held.st_dev && named.st_ino == held.st_ino;
}

// Nothing that is printed may get into a file of records.
void guard_records(const std::string& path, bool resumes) {
  std::error_code absent;
  if (std::filesystem::is_regular_file(path, absent) && is_open_as(path, STDERR_FILENO))
    throw UsageError("--output", path, "standard error goes to that file too; send it elsewhere");
  output_is_dropped =
      is_open_as(path, STDOUT_FILENO) || (fcntl(STDOUT_FILENO, F_GETFL) & O_ACCMODE) == O_RDONLY;
  for (const int signal : {SIGINT, SIGTERM}) {
    // A shell makes its background jobs deaf to Ctrl-C, and they must stay so.
    if (resumes && std::signal(signal, say_last_words) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

void show_page(const Document& page) {
  // The page has them too, and one screen need not show them twice.
  for (const std::string& warning : page.warnings) {
    if (!is_open_as("/dev/stderr", STDOUT_FILENO)) say("warning", warning);
  }
  const std::optional<std::size_t> width = terminal_width(STDOUT_FILENO);
  print(page.title.empty() ? to_text(page.blocks, width) : to_text(page, width));
}

Bytes read_password() {
  Bytes bytes(max_input_bytes + 1);
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), stdin));
  if (std::ferror(stdin) != 0)
    throw UsageError("cannot read standard input: " + std::generic_category().message(errno));
  bytes = commands::within_limit("the password on standard input", std::move(bytes));
  if (!bytes.empty() && bytes.back() == '\n')
    say("note", "the newline that ends standard input is hashed too; printf %s writes none");
  return bytes;
}

}  // namespace

void hold_standard_streams() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // The lowest free number is this one.
    if (fcntl(descriptor, F_GETFD) < 0)
      open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

void print(std::string_view text) {
  const std::scoped_lock lock(terminal);
  if (output_is_dropped) return;
  erase_progress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

void say(std::string_view kind, std::string_view message) {
  const std::scoped_lock lock(terminal);
  erase_progress();
  std::fputs(fmt::format("{}: {}\n", kind, printable(with_names(message, flag_for))).c_str(),
             stderr);
}

ProgressLine::ProgressLine() {
  if (isatty(STDERR_FILENO) != 0 && host::environment("TERM") != "dumb") {
    painter_ = std::thread([this] { redraw_until_stopped(); });
  }
}

ProgressLine::~ProgressLine() {
  {
    const std::scoped_lock lock(terminal);
    stopped_ = true;
    erase_progress();
  }
  wake_.notify_one();
  if (painter_.joinable()) painter_.join();
}

void ProgressLine::show(std::string_view activity) {
  const std::scoped_lock lock(terminal);
  activity_ = printable(activity);
}

void ProgressLine::redraw_until_stopped() {
  const double start = wall_clock();
  std::unique_lock lock(terminal);
  while (!wake_.wait_for(lock, std::chrono::milliseconds(250), [this] { return stopped_; })) {
    if (activity_.empty()) continue;
    // A line that wrapped could not be erased.
    const auto line = fmt::format("{:.0f} s  {}", wall_clock() - start, activity_)
                          .substr(0, terminal_width(STDERR_FILENO).value_or(80) - 1);
    std::fputs(fmt::format("\r{}\033[K", line).c_str(), stderr);
    progress_is_drawn = true;
  }
}

commands::Listener terminal_listener(bool json, ProgressLine& progress) {
  return {.progress =
              [&](const std::string& step) {
                progress.show(step);
                return true;
              },
          .note = say,
          .data = json ? print : nullptr,
          .page = json ? nullptr : show_page,
          .appending = guard_records,
          .read_password = read_password,
          .has_piped_input = isatty(STDIN_FILENO) == 0};
}

}  // namespace gpubench
