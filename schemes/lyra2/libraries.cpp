#include "schemes/libraries.hpp"

#include <cctype>

#include "core/text.hpp"
#include "schemes/lyra2/params.hpp"
#include "schemes/lyra2/phc_string.hpp"
#include "schemes/lyra2/scheme.hpp"

namespace gpubench {
namespace {

// The one that was built or installed with this program comes first. $ORIGIN is the worker's
// folder.
const Library liblyra2{
    "lyra2",
    "liblyra2",
    {"$ORIGIN/lib/liblyra2.so.1", "$ORIGIN/../../lib/liblyra2.so.1", "liblyra2.so.1"},
    "lyra2-gpubench"};

NativeCall liblyra2_call(const Params& params, const Input& input) {
  const auto& p = dynamic_cast<const Lyra2Params&>(params);
  Bytes fields;  // a lyra2_params
  for (const std::uint64_t field :
       {9 * sizeof(std::uint32_t), static_cast<std::uint64_t>(p.variant),
        static_cast<std::uint64_t>(p.sponge), p.blocks, p.rounds, p.columns, p.lanes, p.rows,
        p.tcost}) {
    append_le32(fields, field);
  }
  return {"lyra2_hash",
          {fields, input.password, input.password.size(), input.salt, input.salt.size(),
           NativeCall::Output{p.outlen}, p.outlen}};
}

std::string constant_for(std::string name) {
  for (char& letter : name) {
    const auto byte = static_cast<unsigned char>(letter);
    letter = std::isalnum(byte) != 0 ? static_cast<char>(std::toupper(byte)) : '_';
  }
  return name;
}

// lyra2_hash_string is lyra2_hash with a fresh salt.
std::vector<std::string> liblyra2_source(const Params& params) {
  std::vector<std::string> assignments;
  for (const Field& field : params.notable_fields()) {
    if (field.key == "outlen") continue;
    const bool is_name = std::holds_alternative<std::string>(field.value);
    assignments.push_back(fmt::format(
        "params.{} = {};", field.key,
        is_name ? constant_for("lyra2_" + field.key + "_" + field.text()) : field.text()));
  }
  // liblyra2 writes strings with one length of hash; another is asked for to derive a key.
  const std::string call =
      params.output_bytes() == lyra2::PhcString::usual_hash
          ? "lyra2_hash_string(&params, password, password_len, stored, LYRA2_STRING_SIZE)"
          : fmt::format("lyra2_hash(&params, password, password_len, salt, 16, hash, {})",
                        params.output_bytes());
  return {"lyra2_params params = LYRA2_PARAMS_INIT;", join(assignments, " "), call};
}

}  // namespace

std::vector<LibraryUse> lyra2::library_uses() {
  return {{&liblyra2, liblyra2_call, liblyra2_source}};
}

}  // namespace gpubench
