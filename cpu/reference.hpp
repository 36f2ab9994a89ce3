#pragma once

#include "core/params.hpp"

// Each hash as its specification states it, with nothing done for speed. They share nothing with
// the fast paths but the standard hashes of primitives.hpp.
namespace gpubench::cpu {

Bytes lyra2_reference(const Params& params, const Input& input);
Bytes argon2_reference(const Params& params, const Input& input);
Bytes scrypt_reference(const Params& params, const Input& input);
Bytes tigerphs_reference(const Params& params, const Input& input);

// That of the parameters' scheme.
Bytes reference_hash(const Params& params, const Input& input);

}  // namespace gpubench::cpu
