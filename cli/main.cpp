#include <csignal>

#include "cli/flags.hpp"
#include "cli/terminal.hpp"
#include "opencl/pocl_cache.hpp"

int main(int argc, char** argv) {
  using namespace gpubench;
  hold_standard_streams();
  // A limit on the size of files then fails the write, as a full disk does, and does not kill.
  std::signal(SIGXFSZ, [](int) {});
  owns_signals = true;
  try {
    give_pocl_a_cache();
    commands::Session session;
    return dispatch(session, {argv + 1, argv + argc});
  } catch (const UsageError& error) {
    say("error", error.message(keyed));
    return exit_usage;
  } catch (const Infeasible& error) {
    say("infeasible", error.what());
  } catch (const Mismatch& error) {
    say("mismatch", error.what());
  } catch (const std::bad_alloc&) {
    say("error", "the host ran out of memory");
  } catch (const std::exception& error) {
    say("error", error.what());
  }
  return exit_failed;
}
