#include <fmt/core.h>
#include <unistd.h>

#include <system_error>

#include "commands/kernel_files.hpp"
#include "commands/options.hpp"
#include "commands/presets.hpp"
#include "core/foreign.hpp"
#include "measure/duration_guard.hpp"
#include "measure/records/files/json.hpp"
#include "schemes/list.hpp"

namespace gpubench::commands {
namespace {

Bytes random_salt() {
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
    throw UsageError(fmt::format("{}: it prints the stored strings of {}, but not of {}",
                                 keyed("encoded"), join(names), params.scheme().name));
  }
  try {
    params.scheme().write_stored(params, input, Bytes(params.output_bytes()));
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", keyed("encoded"), error.what()));
  }
}

// Without what the string stands for, the hash would be another one.
void require_inputs_of(const Stored& like, const HashRequest& request) {
  const auto refuse = [](const std::string& why) { return UsageError(keyed("like") + ": " + why); };
  if (like.remarks.has_data && !request.data)
    throw refuse("the string has data=; give those bytes with " + keyed("data_hex"));
  if (like.remarks.has_secret && !request.secret)
    throw refuse("the string has keyid=; give that key with " + keyed("secret_hex"));
  if (like.remarks.alters_password)
    throw refuse(
        fmt::format("this form alters the password before {} gets it, which hash does not; "
                    "give {} and the parameters for the plain hash",
                    like.scheme, keyed("scheme")));
}

// All but a password that is yet to be typed, so that no mistake waits for one.
Input input_of(const HashRequest& request, const Params& params) {
  if (!request.parameters.like.empty())
    require_inputs_of(read_like(request.parameters.like), request);
  const Bytes none;
  Input input{request.password.value_or(none), request.salt.value_or(none),
              request.data.value_or(none), request.secret.value_or(none),
              request.prior.value_or(none)};
  if (params.continues() && (request.password || request.salt)) {
    throw UsageError(fmt::format("{}: this part goes on from {}, and takes no password or salt",
                                 keyed(request.password ? "password" : "salt"), keyed("from_hex")));
  }
  if (params.continues() && !request.prior)
    throw UsageError(keyed("from_hex") +
                     " is needed: the earlier result that this part goes on from");
  if (!params.continues() && !request.salt) {
    if (!request.encoded)
      throw UsageError(fmt::format("{} or {} is needed", keyed("salt"), keyed("salt_hex")));
    input.salt = random_salt();
  }
  if (request.encoded) require_stored_form(params, input);
  params.check(input);
  return input;
}

}  // namespace

HashResult hash(Session& session, const HashRequest& request) {
  const Sweep sweep = point_of(request.parameters);
  const ParamsPtr& params = sweep.points.front();
  Input input = input_of(request, *params);

  const DevicePtr device = session.machine.open(request.device);
  const DeviceInfo& info = device->info();
  Request one{.tuning = {.kernel = request.kernel, .batch = 1},
              .patience_seconds = default_patience(*params)};
  edit_kernels(session, request.kernel_dir, {device});
  if (!request.kernel.empty()) {
    require_kernels({device}, {request.kernel});
  } else if (is_native(info)) {
    one.workload = Workload::warm_login;  // gives each lane a thread
  }
  if (!params->continues() && !request.password) {
    if (!session.listener.read_password) throw UsageError(keyed("password") + " is needed");
    input.password = session.listener.read_password();
    params->check(input);
  }
  session.note(sweep.notes);

  session.progress("hashing on " + info.id);
  HashResult result{{}, params, device->prepare(params, one)->hash({&input, 1}).front()};
  if (!can_defend(info)) {
    const DevicePtr trusted = Machine::checker_for(info, params->scheme());
    const Request login{.tuning = {.batch = 1}, .workload = Workload::warm_login};
    if (trusted->prepare(params, login)->hash({&input, 1}).front() != result.hash)
      throw Mismatch(fmt::format("{} gives another hash than {}, so none is printed", info.id,
                                 trusted->info().id));
  }
  if (request.encoded) result.encoded = params->scheme().write_stored(*params, input, result.hash);
  Json json{{"type", "hash"}};
  add_params(json, *params);
  json.update({{"device", info.id},
               {"hash_hex", to_hex(result.hash)},
               {"encoded", if_set(result.encoded)}});
  session.publish(json, plain_line(request.encoded ? result.encoded : to_hex(result.hash)));
  return result;
}

Command hash_command(Session& session) {
  Command command{
      "hash",
      "Compute one hash and print it, in hex or as a string to store",
      {"hash --memory 24MiB --password secret --salt saltsaltsaltsalt",
       "hash --memory 24MiB --encoded < password.bin",
       "hash --mcost 64 --tcost 3 --sponge blake2b --salt-hex 00ff < password.bin",
       "hash --mcost 64 --password secret --salt salt --device opencl:0",
       "hash --preset rfc9106-second --password secret --salt saltsaltsaltsalt",
       "hash --scheme tigerphs --part update --from-mcost 10 --mcost 12 --from-hex HEX"}};
  HashRequest& request = command.calls(hash, session);
  command.add_parameters(request.parameters, Command::Offer::one_hash);
  command.add_bytes("password", "if there is no password flag, all of standard input",
                    request.password);
  command.add_bytes("salt", "needed, except with --encoded", request.salt);
  command.add_bytes("data", "associated data, for a scheme that takes it", request.data, false);
  command.add_bytes("secret", "a secret key, for a scheme that takes one", request.secret, false);
  command.add_bytes("from", "the earlier result that a --part goes on from", request.prior, false);
  command.add("encoded", "give a string to store; the default salt is 16 random bytes",
              request.encoded);
  command.add("device", "ID", "as `devices` lists it (default cpu)", request.device);
  command.add("kernel", "NAME", "as `devices` lists it", request.kernel);
  command.add_kernel_dir(request.kernel_dir);
  return command;
}

}  // namespace gpubench::commands
