#include "schemes/lyra2_v1/loops.hpp"
#include "schemes/lyra2_v1/params.hpp"
#include "schemes/lyra2_v1/scheme.hpp"

namespace gpubench::cpu {

void lyra2_v1_hash(const Params& params, Isa isa, std::span<const Job> jobs, Team& /*team*/) {
  const auto& p = dynamic_cast<const Lyra2V1Params&>(params);
  std::array<Bytes, max_interleave> messages;
  std::array<V1Job, max_interleave> plain{};
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    messages.at(i) = p.first_message(*jobs[i].input);
    plain.at(i) = {messages[i].data(), static_cast<std::uint64_t*>(jobs[i].memory), jobs[i].output};
  }
  // Only messages of one length can go in step.
  for (std::size_t first = 0, end = 0; first < jobs.size(); first = end) {
    while (end < jobs.size() && messages[end].size() == messages[first].size()) ++end;
    const V1Costs costs{.rows = p.shape.rows,
                        .columns = p.shape.columns,
                        .passes = p.shape.tcost,
                        .follows_index = p.variant == Lyra2V1Params::Variant::rev3,
                        .message_words = messages[first].size() / 8,
                        .outlen = p.shape.outlen};
    loops_for<Lyra2V1Loops>(isa).by_width.at(end - first - 1)(costs, &plain[first]);
  }
}

}  // namespace gpubench::cpu
