#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/bytes.hpp"
#include "core/mix_cost.hpp"

namespace gpubench {

// Parameters as the user wrote them, by key.
using Settings = std::map<std::string, std::string, std::less<>>;

// One parameter, under its key in records and vectors.
struct Field {
  std::string key;
  std::variant<std::uint64_t, std::string> value;

  [[nodiscard]] std::string text() const;
};

// The bytes of a hash's reads that a cache catches when it holds a share s of the hash's memory:
// by_square_root × √s + by_cube_root × ∛s. Both are zero where reads favour no part of it.
struct CaughtReads {
  double by_square_root = 0;
  double by_cube_root = 0;
};

// Reads of S-boxes: small tables of which each chain has its own. They come in rounds, and the
// addresses of a round depend on the round before.
struct Lookups {
  double table_bytes = 0;  // of one chain
  double rounds = 0;       // in all chains together; 0 for a hash with no S-boxes
  double reads_per_round = 0;
  double instructions_per_round = 0;  // on the chain
};

// The least that one hash asks of a GPU. docs/ceilings.md has the terms.
struct Cost {
  std::uint64_t memory_bytes = 0;
  std::uint64_t keep = 1;  // one block in so many is stored, and the rest computed again
  double steps = 0;        // in all chains together
  // The mean share of the memory in use. Steps with fixed addresses before the first that depends
  // on the data hold none: they can be replayed from checkpoints, all at once.
  double occupancy = 1;
  double traffic_bytes = 0;  // to and from device memory, in plain code
  double spared_bytes = 0;   // of those, writes that are not worth making
  CaughtReads caught{};
  double operations = 0;          // 32-bit integer instructions, in all
  double chain_instructions = 0;  // those on the longest dependency chain
  double chain_reads = 0;         // reads on that chain whose address depends on the step before
  double read_cycles = cycles_per_read;  // of each of them
  Lookups lookups{};

  [[nodiscard]] double chain_cycles() const;
};

// What an attack that keeps part of the memory costs, against the honest hash.
struct Saving {
  double share = 1;  // of the memory, at the peak
  double computation = 1;
  double depth = 1;
  double occupancy = 1;  // mean share of that peak in use
};

struct Scheme;
class Params;
using ParamsPtr = std::shared_ptr<const Params>;

// A cheaper hash whose output begins another's, and so is enough to test a guess against that.
struct Shortcut {
  ParamsPtr params;
  std::string explanation;
};

// Everything that changes a hash, validated once. Each scheme has its own subclass.
class Params {
 public:
  virtual ~Params() = default;

  [[nodiscard]] const Scheme& scheme() const { return *scheme_; }
  // One that stored records predate is left out while it has its fallback.
  [[nodiscard]] virtual std::vector<Field> fields() const = 0;
  // Never zero: with no memory cost, it is the state that a hash keeps.
  [[nodiscard]] virtual std::uint64_t memory_bytes() const = 0;
  [[nodiscard]] virtual std::uint64_t output_bytes() const = 0;
  // Threads that a defender can give to one hash.
  [[nodiscard]] virtual std::uint64_t parallelism() const = 0;
  // Of the hash as it is specified, or of its shortcut.
  [[nodiscard]] virtual Cost cost() const = 0;
  [[nodiscard]] virtual std::optional<Shortcut> shortcut() const { return {}; }
  [[nodiscard]] virtual Cost cost_with(const Saving& saving) const;
  // Every way that an attacker may choose to compute it, `cost` first.
  [[nodiscard]] virtual std::vector<Cost> attacks() const { return {cost()}; }
  // Steps of the graph that `tradeoff` works on: one for each row or block that is computed.
  [[nodiscard]] virtual double graph_steps() const { return cost().steps; }
  // How a system that offers only a few sets of this scheme names this one. Empty if none does.
  [[nodiscard]] virtual std::string system_name() const { return ""; }
  // Whether the input is an earlier result, `Input::prior`, and no password or salt.
  [[nodiscard]] virtual bool continues() const { return false; }
  // Throws a UsageError, naming the key, for an input that these parameters do not take.
  virtual void check(const Input& input) const;

  // "lyra2 variant=v3 ...", with every parameter; equal exactly when the hashes are.
  [[nodiscard]] std::string describe() const;
  // Every field as text, and the fallback of each parameter that `fields` leaves out.
  [[nodiscard]] Settings settings() const;
  // Nothing if the scheme has no such parameter.
  [[nodiscard]] std::optional<std::uint64_t> count(std::string_view key) const;
  // Nothing if the scheme has no memory cost.
  [[nodiscard]] std::optional<std::uint64_t> costly_bytes() const;
  // The key of the cost that sweeps run along: the memory cost, or else the time cost.
  [[nodiscard]] std::string swept_key() const;
  [[nodiscard]] std::uint64_t swept_cost() const { return count(swept_key()).value_or(0); }
  // That cost for a reader: "24 MiB", or "tcost=12".
  [[nodiscard]] std::string swept_text() const;
  // All but the swept cost, and but any parameter that only follows it.
  [[nodiscard]] std::vector<Field> family_fields() const;
  // The same but for the time cost, and for the greatest memory cost within `bytes`, or the least.
  [[nodiscard]] ParamsPtr at_costs(std::uint64_t time, std::uint64_t bytes) const;
  // The costs and the lanes, and any other that is not its default.
  [[nodiscard]] std::vector<Field> notable_fields() const;

 protected:
  struct Extras {
    bool data = false;
    bool secret = false;
  };
  void refuse_extras(const Input& input, Extras allowed) const;

 private:
  friend Scheme;
  const Scheme* scheme_ = nullptr;
};

}  // namespace gpubench
