#include <algorithm>
#include <bit>

#include "schemes/bcrypt/params.hpp"
#include "schemes/bcrypt/pi.hpp"
#include "schemes/bcrypt/scheme.hpp"

namespace gpubench::gpu {
namespace {

constexpr const char* kernel_name = "boxes-on-chip";
constexpr std::uint64_t box_bytes = 4 * BcryptParams::box_words;

// The most that fit, up to `wanted`. Their S-boxes must fill whole panels.
std::uint64_t hashes_in_group(std::uint64_t wanted, const Limits& limits) {
  const std::uint64_t most = std::min({wanted, limits.shared_bytes / box_bytes, limits.group_size});
  return most >= 8 ? most / 8 * 8 : std::bit_floor(std::max<std::uint64_t>(most, 1));
}

LaunchPlan plan(const Params& params, const Tuning& tuning, const Limits& limits) {
  const std::uint64_t units = 1 + dynamic_cast<const BcryptParams&>(params).expansions();
  const std::uint64_t usual = limits.kind == DeviceKind::cpu ? 1 : unlimited;
  const std::uint64_t hashes = hashes_in_group(tuning.group != 0 ? tuning.group : usual, limits);
  Program program = make_program(hashes, hashes * box_bytes, {}, {"bcrypt.cl"}, {"bcrypt_expand"});
  program.source.defines += "#define PI_WORDS ";
  for (const std::uint32_t word : bcrypt::pi_words()) {
    program.source.defines += std::to_string(word) + "u,";
  }
  program.source.defines += '\n';
  return {.tuning = {.kernel = tuning.kernel,
                     .batch = tuning.batch,
                     .group = hashes,
                     .slice = tuning.slice},
          .programs = {program},
          .stages = {{.kernel = "bcrypt_expand",
                      .numbers = {units},
                      .items_per_group = hashes,
                      .phase_ends = {units}}},
          .matrix_bytes = box_bytes,
          .state_bytes = 4 * BcryptParams::subkeys};
}

// Where a group may have only part of a unit's shared memory, smaller ones can waste less of it.
std::vector<Tuning> tunings(const Params& /*params*/, const Limits& /*limits*/) {
  return {{.kernel = kernel_name},
          {.kernel = kernel_name, .group = 8},
          {.kernel = kernel_name, .group = 4}};
}

Bytes pack(const Params& /*params*/, const Input& input) {
  Bytes key = input.password;
  key.push_back(0);
  Bytes salt = input.salt;
  salt.resize(BcryptParams::salt_bytes);
  Bytes packed;
  for (const Bytes* bytes : {&key, &salt}) {
    // Blowfish's words are big-endian, and the device's are not.
    for (std::size_t i = 0; i < 4 * BcryptParams::subkeys; ++i) {
      packed.push_back((*bytes)[(i ^ 3U) % bytes->size()]);
    }
  }
  return packed;
}

}  // namespace

SchemeKernels bcrypt_kernels() { return {{kernel_name}, tunings, plan, pack}; }

}  // namespace gpubench::gpu
