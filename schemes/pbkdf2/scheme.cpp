#include "schemes/pbkdf2/scheme.hpp"

#include "core/arithmetic.hpp"
#include "schemes/pbkdf2/params.hpp"
#include "schemes/pebbling/known_attacks.hpp"

namespace gpubench {

namespace {

std::string number_of(Sha sha) {
  return sha == Sha::sha1 ? "1" : std::to_string(static_cast<unsigned>(sha));
}

// Its heading leaves out the first iteration. Old releases print no count, and had others.
HashcatBenchmark benchmark(std::uint64_t mode, std::uint64_t iterations) {
  return {mode,
          {5, 1, 0},
          HashcatBenchmark::newest,
          iterations - 1,
          {{"tcost", std::to_string(iterations)}}};
}

template <Sha sha>
Scheme variant(const char* usual_iterations, const std::vector<HashcatBenchmark>& hashcat) {
  static const cpu::Engine engine{cpu::pbkdf2_reference, cpu::pbkdf2_hash,
                                  [](cpu::Isa isa) { return cpu::pbkdf2_attackers(sha, isa); },
                                  "OpenSSL"};
  static const gpu::SchemeKernels kernels = gpu::pbkdf2_kernels();
  static const tradeoff::KnownAttacks none;
  return {
      .name = "pbkdf2-sha" + number_of(sha),
      .title = "PBKDF2-SHA" + number_of(sha),
      .settings = {{.key = "tcost",
                    .fallback = usual_iterations,
                    .meaning = "iterations",
                    .aliases = {"iterations"},
                    .may_be_weaker = true,
                    .synonym = "iterations"},
                   {"outlen", std::to_string(static_cast<unsigned>(sha) / 8), "bytes of output"},
                   {.key = "pbkdf2_use",
                    .fallback = "hash",
                    .meaning =
                        "hash, whose first block tests a guess, or key, which is needed whole",
                    .attacker_only = true}},
      // The least is RFC 8018's.
      .time = {.least = 1000, .most = max_u32 / 2},
      .build = build_params<Pbkdf2Params, sha>,
      .engine = &engine,
      .kernels = &kernels,
      .attacks = &none,
      .read_stored = pbkdf2::read_stored,
      .libraries = pbkdf2::library_uses(),
      .hashcat = hashcat};
}

}  // namespace

// The defaults are OWASP's minimums.
std::vector<Scheme> pbkdf2_schemes() {
  return {variant<Sha::sha256>("600000", {benchmark(10900, 1000)}),
          variant<Sha::sha512>("220000", {benchmark(12100, 1000), benchmark(7100, 1024)}),
          variant<Sha::sha1>("1400000", {benchmark(12000, 1000)})};
}

}  // namespace gpubench
