#include <csignal>
#include <exception>
#include <new>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "core/error.hpp"
#include "core/scheme.hpp"
#include "opencl/pocl_cache.hpp"

int main(int argc, char** argv) {
  using namespace gpubench;
  hold_standard_streams();
  // A limit on the size of files then fails the write, as a full disk does, and does not kill.
  std::signal(SIGXFSZ, [](int) {});
  try {
    give_pocl_a_cache();
    return dispatch(all_commands(), {argv + 1, argv + argc});
  } catch (const UsageError& error) {
    say("error", error.message(flag_for));
    return exit_usage;
  } catch (const Infeasible& error) {
    say("infeasible", error.what());
  } catch (const std::bad_alloc&) {
    say("error", "the host ran out of memory");
  } catch (const std::exception& error) {
    say("error", error.what());
  }
  return exit_failed;
}
