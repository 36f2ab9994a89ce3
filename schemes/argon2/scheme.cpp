#include "schemes/argon2/scheme.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "schemes/argon2/params.hpp"

namespace gpubench {

namespace {

Settings parse_costs(const std::string& text) {
  const Settings keys{{"m", "mcost"}, {"t", "tcost"}, {"p", "threads"}};
  Settings settings;
  const std::vector<std::string> items = split(text, ',');
  for (const std::string& item : items) {
    const std::vector<std::string> sides = split(item, '=');
    if (sides.size() == 2 && keys.contains(sides[0])) settings[keys.at(sides[0])] = sides[1];
  }
  if (settings.size() != keys.size() || items.size() != keys.size()) {
    throw UsageError("it needs m, t and p, once each, and no other parameter");
  }
  return settings;
}

// VERSION$COSTS$SALT$HASH
Settings read_stored(std::vector<std::string> parts) {
  if (parts.size() > 4) throw UsageError("it has too many $ signs");
  parts.resize(4);
  if (parts[0].starts_with("m=")) {
    throw UsageError("with no v= it is Argon2 version 16, and only v=19 is supported");
  }
  if (parts[0] != "v=19") throw UsageError("the version must be v=19, that of RFC 9106");
  Settings settings = parse_costs(parts[1]);
  if (const std::string& hash = parts[3]; !hash.empty() && !hash.ends_with("...")) {
    const std::optional<Bytes> bytes = from_base64(hash);
    if (!bytes) throw UsageError("its hash is not whole base64; write ... in its place");
    settings["outlen"] = std::to_string(bytes->size());
  }
  return settings;
}

std::vector<LibraryCall> library_calls(const Params& params) {
  const auto& p = dynamic_cast<const Argon2Params&>(params);
  if (p.version != 19) {
    const std::string type = p.scheme().name.substr(std::string_view("argon2").size());
    return {
        {"libargon2",
         {fmt::format("argon2_hash({}, {}, {}, password, password_len, salt, 16, hash, {}, NULL, "
                      "0, Argon2_{}, ARGON2_VERSION_10)",
                      p.tcost, p.mcost, p.lanes, p.outlen, type)}}};
  }
  std::vector<LibraryCall> calls{
      {"libargon2",
       {fmt::format("{}_hash_raw({}, {}, {}, password, password_len, salt, 16, hash, {})",
                    p.scheme().name, p.tcost, p.mcost, p.lanes, p.outlen)}}};
  // libsodium has one lane, and hashes of 16 bytes or more.
  if (p.type == Argon2Type::id && p.lanes == 1 && p.outlen >= 16) {
    calls.push_back({"libsodium",
                     {fmt::format("crypto_pwhash(hash, {}, password, password_len, salt, {}, {}, "
                                  "crypto_pwhash_ALG_ARGON2ID13)",
                                  p.outlen, p.tcost, 1024 * p.mcost)}});
  }
  return calls;
}

Scheme variant(const std::string& letters, decltype(Scheme::build) build) {
  static const cpu::Engine engine{cpu::argon2_reference, cpu::argon2_hash, cpu::max_interleave};
  static const gpu::SchemeKernels kernels = gpu::argon2_kernels();
  static const tradeoff::KnownAttacks attacks = tradeoff::argon2_attacks();
  return {.name = "argon2" + letters,
          .title = "Argon2" + letters,
          .settings = {{"mcost", "", "KiB, at least 8 for each lane"},
                       {"tcost", "1", "passes"},
                       {"threads", "1", "lanes"},
                       {"outlen", "32", "bytes of output"},
                       {"argon2_version", "19", "19, as in RFC 9106, or the older 16"}},
          .build = build,
          .mcost_within = Argon2Params::mcost_within,
          .engine = &engine,
          .kernels = &kernels,
          .attacks = &attacks,
          .read_stored = read_stored,
          .library_calls = library_calls};
}

}  // namespace

std::vector<Scheme> argon2_schemes() {
  Scheme id = variant("id", build_params<Argon2Params, Argon2Type::id>);
  // From the mode's self-test hash. Its iterations are slices, four to a pass.
  id.hashcat = {
      {34000, {6, 2, 6}, HashcatBenchmark::newest, 12, {{"mcost", "65536"}, {"tcost", "3"}}}};
  Scheme i = variant("i", build_params<Argon2Params, Argon2Type::i>);
  i.time.least = 3;  // as its designers advise, against trade-off attacks
  return {id, i, variant("d", build_params<Argon2Params, Argon2Type::d>)};
}

}  // namespace gpubench
