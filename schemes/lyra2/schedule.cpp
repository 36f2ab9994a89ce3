#include "schemes/lyra2/schedule.hpp"

#include <bit>

namespace gpubench::lyra2 {
namespace {

std::uint64_t floor_log2(std::uint64_t x) { return std::bit_width(x) - 1U; }

// The specification's `root` once `rows` rows are filled.
std::uint64_t root_after(std::uint64_t rows) { return std::uint64_t{2} << (floor_log2(rows) / 2); }

}  // namespace

Bytes first_message(const Lyra2Shape& params, const Input& input, std::uint64_t lane,
                    std::size_t number_bytes) {
  Bytes message;
  // All at once, so that growing leaves no stray copy of the password.
  message.reserve(input.password.size() + input.salt.size() + 128);
  append(message, input.password);
  append(message, input.salt);
  for (const std::uint64_t value :
       {params.outlen, std::uint64_t{input.password.size()}, std::uint64_t{input.salt.size()},
        params.tcost, params.rows, params.columns}) {
    append_le32(message, value);
    message.resize(message.size() + number_bytes - 4);
  }
  if (params.lanes > 1) {
    append_le32(message, params.lanes);
    append_le32(message, lane);
  }
  message.push_back(0x80);
  message.resize((message.size() + 63) / 64 * 64);
  message.back() ^= 1U;
  return message;
}

std::uint64_t revisited_row(const Lyra2Shape& params, std::uint64_t row) {
  if (row < 4) return row - 2;
  const std::uint64_t level = floor_log2(row);
  const std::uint64_t window = std::uint64_t{1} << level;
  const std::uint64_t base = params.is_draft() ? window / 2 : std::uint64_t{1} << ((level + 1) / 2);
  const std::uint64_t stride = level % 2 == 0 ? base + 1 : base - 1;
  return (row * stride) & (window - 1);
}

std::vector<std::uint64_t> setup_meetings(const Lyra2Shape& params) {
  std::vector<std::uint64_t> meetings;
  for (std::uint64_t pass = 5; pass < params.lane_rows(); pass += root_after(pass) / 2) {
    meetings.push_back(pass);
  }
  return meetings;
}

std::uint64_t wandering_period(const Lyra2Shape& params) { return root_after(params.lane_rows()); }

}  // namespace gpubench::lyra2
