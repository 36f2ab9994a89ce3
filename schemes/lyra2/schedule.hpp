#pragma once

#include <cstdint>
#include <vector>

#include "schemes/lyra2/params.hpp"

// What the fast paths share of Lyra2's control flow. The reference uses none of it.
namespace gpubench::lyra2 {

// The padded bytes that one lane's sponge absorbs first. Each parameter takes `number_bytes`.
Bytes first_message(const Lyra2Shape& params, const Input& input, std::uint64_t lane,
                    std::size_t number_bytes = 4);

// The earlier row that setup revisits while it fills `row`. This is the specification's
// window-and-stride walk in closed form, so work can start at any row. Row 2 gives 0.
std::uint64_t revisited_row(const Lyra2Shape& params, std::uint64_t row);

// With several lanes: the setup passes before which they meet, short of setup's end.
std::vector<std::uint64_t> setup_meetings(const Lyra2Shape& params);

// With several lanes: they meet after wandering pass n if n is a positive multiple of this.
std::uint64_t wandering_period(const Lyra2Shape& params);

}  // namespace gpubench::lyra2
