// What the package cannot do in Python. _native.pyi describes it.
#include <lyra2.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <condition_variable>
#include <shared_mutex>
#include <thread>

#include "commands/options.hpp"
#include "core/version.hpp"
#include "opencl/pocl_cache.hpp"
#include "python/keywords.hpp"

namespace gpubench::python {
namespace {

namespace py = pybind11;
using commands::Names;
using commands::Takes;
using Keywords = std::map<std::string, std::variant<bool, Names>>;
using Events = std::vector<std::pair<std::string, std::string>>;

commands::Arguments arguments_of(const commands::Command& command, const Keywords& keywords) {
  commands::Arguments arguments;
  for (const commands::Option& option : command.options) {
    const auto given = keywords.find(keyword_for(option.key));
    if (given == keywords.end()) continue;
    const Names* values = std::get_if<Names>(&given->second);
    if ((values == nullptr) != (option.takes == Takes::nothing))
      throw UsageError(keyed(option.key) + (values != nullptr
                                                ? " must be True or False"
                                                : " takes a value, not True or False"));
    if (values != nullptr) {
      arguments[option.key] = option.takes == Takes::list ? Names{join(*values, ",")} : *values;
    } else if (std::get<bool>(given->second)) {
      arguments[option.key] = {""};
    }
  }
  return arguments;
}

// A command on a thread of its own, which never takes the GIL. So Python stays free to see Ctrl-C,
// even in the middle of a long hash.
class Call {
 public:
  static std::shared_ptr<Call> start(const std::string& name, const Keywords& keywords,
                                     const Names& files) {
    auto call = std::make_shared<Call>();
    std::thread([=] { call->add(call->outcome_of(name, keywords, files)); }).detach();
    return call;
  }

  void cancel() { is_cancelled_ = true; }

  Events take(double seconds) {
    const py::gil_scoped_release release;
    std::unique_lock lock(mutex_);
    // It wakes seldom, since it would disturb what is being timed.
    ended_.wait_for(lock, std::chrono::duration<double>(seconds),
                    [&] { return !events_.empty() && events_.back().first.starts_with('!'); });
    return std::exchange(events_, {});
  }

 private:
  void add(Events::value_type event) {
    const std::scoped_lock lock(mutex_);
    if (events_.emplace_back(std::move(event)).first.starts_with('!')) ended_.notify_one();
  }

  Events::value_type outcome_of(const std::string& name, const Keywords& keywords,
                                const Names& files) try {
    commands::Session session(
        {.progress =
             [&](const std::string& step) {
               add({"progress", printable(step)});
               return !is_cancelled_;
             },
         .note =
             [&](std::string_view kind, std::string_view text) {
               add({std::string(kind), printable(with_names(text, keyword_for))});
             },
         .data = [&](std::string_view lines) { add({"data", std::string(lines)}); }});
    // A record cannot tell that its own process was busy, so what is timed runs alone.
    static std::shared_timed_mutex machine;
    std::unique_lock alone(machine, std::defer_lock);
    std::shared_lock together(machine, std::defer_lock);
    const bool is_timed = name == "run" || name == "tune" || name == "reproduce";
    constexpr std::chrono::milliseconds turn(200);
    while (!(is_timed ? alone.try_lock_for(turn) : together.try_lock_for(turn)))
      session.progress("waiting for another call");

    const std::vector<commands::Command> all = commands::all_commands(session);
    const commands::Command& command = *std::ranges::find(all, name, &commands::Command::name);
    return {command.run(arguments_of(command, keywords), files) ? "!passed" : "!failed", ""};
  } catch (const commands::Cancelled&) {
    return {"!failed", ""};
  } catch (const UsageError& error) {
    return {"!usage", printable(error.message(keyword_for))};
  } catch (const std::exception& error) {
    return {"!error", printable(error.what())};
  }

  std::atomic<bool> is_cancelled_ = false;
  std::mutex mutex_;
  std::condition_variable ended_;
  Events events_;
};

// The fields of lyra2_params, after its size.
using Fields = std::array<std::uint32_t, 8>;

lyra2_params params_of(const Fields& f) {
  return {sizeof(lyra2_params), f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7]};
}

void require(int status) {
  if (status == LYRA2_OK) return;
  if (status == LYRA2_ERROR_MEMORY) throw std::bad_alloc();
  if (status == LYRA2_ERROR_RANDOM || status == LYRA2_ERROR_INTERNAL)
    throw std::runtime_error(lyra2_strerror(status));
  throw std::invalid_argument(lyra2_strerror(status));
}

// The views are of Python's own bytes, so no copy of a password is left behind.
std::string hash_string(const Fields& fields, std::string_view password) {
  const lyra2_params params = params_of(fields);
  std::array<char, LYRA2_STRING_SIZE> stored{};
  require(
      lyra2_hash_string(&params, password.data(), password.size(), stored.data(), stored.size()));
  return stored.data();
}

bool verify_string(const Fields& most, std::string_view password, std::string_view stored) {
  const lyra2_params params = params_of(most);
  lyra2_limits limits{};
  require(lyra2_limits_of(&params, &limits));
  const int status =
      lyra2_verify_string(&limits, password.data(), password.size(), stored.data(), stored.size());
  if (status != LYRA2_MISMATCH) require(status);
  return status == LYRA2_OK;
}

bool needs_rehash(const Fields& fields, std::string_view stored) {
  const lyra2_params params = params_of(fields);
  int needed = 0;
  require(lyra2_needs_rehash(&params, stored.data(), stored.size(), &needed));
  return needed != 0;
}

}  // namespace

PYBIND11_MODULE(_native, module) {
  give_pocl_a_cache();
  module.attr("version") = version();
  py::class_<Call, std::shared_ptr<Call>>(module, "Call")
      .def(py::init(&Call::start))
      .def("cancel", &Call::cancel)
      .def("take", &Call::take);
  const py::call_guard<py::gil_scoped_release> without_gil;
  module.def("hash_string", hash_string, without_gil)
      .def("verify_string", verify_string, without_gil)
      .def("needs_rehash", needs_rehash);
}

}  // namespace gpubench::python
