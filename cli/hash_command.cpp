#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "cli/command.hpp"
#include "cli/grid.hpp"
#include "cli/input_flags.hpp"
#include "cli/kernel_flags.hpp"
#include "cli/parameter_flags.hpp"
#include "cli/presets.hpp"
#include "cli/terminal.hpp"
#include "core/error.hpp"
#include "core/foreign.hpp"
#include "core/text.hpp"
#include "measure/devices/machine.hpp"
#include "measure/duration_guard.hpp"
#include "schemes/list.hpp"

namespace gpubench {
namespace {

Bytes read_password() {
  Bytes bytes(max_input_bytes + 1);
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), stdin));
  if (std::ferror(stdin) != 0) {
    throw UsageError("cannot read standard input: " + std::generic_category().message(errno));
  }
  bytes = within_limit("the password on standard input", std::move(bytes));
  if (!bytes.empty() && bytes.back() == '\n') {
    say("note", "the newline that ends standard input is hashed too; printf %s writes none");
  }
  return bytes;
}

Bytes hex_from(const Arguments& arguments, const std::string& flag) {
  return within_limit(flag, parse_hex(flag, arguments.text(flag).value_or("")));
}

Bytes salt_from(const Arguments& arguments) {
  if (const auto salt = bytes_from(arguments, "--salt")) return *salt;
  if (!arguments.has("--encoded")) throw UsageError("--salt TEXT or --salt-hex HEX is needed");
  Bytes salt(16);
  if (getentropy(salt.data(), salt.size()) != 0) {
    throw std::system_error(errno, std::generic_category(), "the system gave no random salt");
  }
  return salt;
}

// Before a password is typed, or time is spent on a hash that could not be printed.
void require_stored_form(const Params& params, const Input& input) {
  if (params.scheme().write_stored == nullptr) {
    std::vector<std::string> names;
    for (const Scheme& scheme : schemes()) {
      if (scheme.write_stored != nullptr) names.push_back(scheme.name);
    }
    throw UsageError(fmt::format("--encoded: it prints the stored strings of {}, but not of {}",
                                 join(names), params.scheme().name));
  }
  try {
    params.scheme().write_stored(params, input, Bytes(params.output_bytes()));
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("--encoded: {}", error.what()));
  }
}

// All but a password on standard input, so that no mistake waits for one to be typed.
Input input_from_flags(const Arguments& arguments, const Params& params) {
  Input input{.data = hex_from(arguments, "--data-hex"),
              .secret = hex_from(arguments, "--secret-hex"),
              .prior = hex_from(arguments, "--from-hex")};
  if (params.continues()) {
    for (const std::string flag : {"--password", "--password-hex", "--salt", "--salt-hex"}) {
      if (!arguments.has(flag)) continue;
      throw UsageError(flag + ": this part goes on from --from-hex, and takes no password or salt");
    }
    if (!arguments.has("--from-hex")) {
      throw UsageError("--from-hex HEX is needed: the earlier result that this part goes on from");
    }
  } else {
    input.password = bytes_from(arguments, "--password").value_or(Bytes{});
    input.salt = salt_from(arguments);
  }
  if (arguments.has("--encoded")) require_stored_form(params, input);
  params.check(input);
  return input;
}

// Without what the string stands for, the hash would be another one.
void require_inputs_of(const Stored& like, const Arguments& arguments) {
  if (like.remarks.has_data && !arguments.has("--data-hex"))
    throw UsageError("--like: the string has data=; give those bytes with --data-hex");
  if (like.remarks.has_secret && !arguments.has("--secret-hex"))
    throw UsageError("--like: the string has keyid=; give that key with --secret-hex");
  if (like.remarks.alters_password)
    throw UsageError(
        fmt::format("--like: this form alters the password before {} gets it, which hash does not; "
                    "give --scheme and the parameters for the plain hash",
                    like.scheme));
}

int print_hash(const Arguments& arguments) {
  const Sweep sweep = parse_point(arguments);
  const ParamsPtr& params = sweep.points.front();
  if (const auto text = arguments.text("--like")) require_inputs_of(read_like(*text), arguments);
  std::vector<Input> inputs{input_from_flags(arguments, *params)};

  Machine machine;
  const DevicePtr device = machine.open(arguments.text("--device").value_or("cpu"));
  Request request{.tuning = {.batch = 1}, .patience_seconds = default_patience(*params)};
  edit_kernels(arguments, {device});
  if (const auto kernel = arguments.text("--kernel")) {
    require_kernel({device}, *kernel);
    request.tuning.kernel = *kernel;
  } else if (device->info().api == "native") {
    request.workload = Workload::warm_login;  // gives each lane a thread
  }
  if (!params->continues() && !arguments.has("--password") && !arguments.has("--password-hex")) {
    inputs.front().password = read_password();
    params->check(inputs.front());
  }
  for (const auto& note : sweep.notes) say("note", note);

  Progress progress;
  progress.show("hashing on " + device->info().id);
  const Bytes hash = device->prepare(params, request)->hash(inputs).front();
  if (device->info().api != "native" && !is_foreign(device->info())) {
    const DevicePtr trusted = Machine::checker_for(device->info(), params->scheme());
    const Request login{.tuning = {.batch = 1}, .workload = Workload::warm_login};
    if (trusted->prepare(params, login)->hash(inputs).front() != hash) {
      say("mismatch", fmt::format("{} gives another hash than {}, so none is printed",
                                  device->info().id, trusted->info().id));
      return exit_failed;
    }
  }
  const std::string text = arguments.has("--encoded")
                               ? params->scheme().write_stored(*params, inputs.front(), hash)
                               : to_hex(hash);
  print(text + "\n");
  return exit_done;
}

}  // namespace

Command hash_command() {
  std::vector<Flag> flags = parameter_flags(Offer::parts_too);
  flags.insert(flags.end(),
               {{"--password", "TEXT", "if there is no password flag, all of standard input"},
                {"--password-hex", "HEX", "the password as bytes"},
                {"--salt", "TEXT", "this or --salt-hex is needed, except with --encoded"},
                {"--salt-hex", "HEX", "the salt as bytes"},
                {"--data-hex", "HEX", "associated data, for a scheme that takes it"},
                {"--secret-hex", "HEX", "a secret key, for a scheme that takes one"},
                {"--from-hex", "HEX", "the earlier result that a --part goes on from"},
                {"--encoded", "", "print a string to store; the default salt is 16 random bytes"},
                {"--device", "ID", "as `devices` lists it (default cpu)"},
                {"--kernel", "NAME", "as `devices` lists it"},
                kernel_dir_flag});
  return {.name = "hash",
          .summary = "Compute one hash and print it, in hex or as a string to store",
          .flags = flags,
          .examples =
              {"hash --memory 24MiB --password secret --salt saltsaltsaltsalt",
               "hash --memory 24MiB --encoded < password.bin",
               "hash --mcost 64 --tcost 3 --sponge blake2b --salt-hex 00ff < password.bin",
               "hash --mcost 64 --password secret --salt salt --device opencl:0",
               "hash --preset rfc9106-second --password secret --salt saltsaltsaltsalt",
               "hash --scheme tigerphs --part update --from-mcost 10 --mcost 12 --from-hex HEX"},
          .run = print_hash};
}

}  // namespace gpubench
