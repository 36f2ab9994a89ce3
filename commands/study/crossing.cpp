#include "commands/study/crossing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/coordinate.hpp"
#include "core/units.hpp"

namespace gpubench::study {

bool Crossing::falls() const {
  return parity ||
         std::ranges::all_of(advantage, [](const Coordinate& point) { return point.y <= 1; });
}

std::string Crossing::outcome() const {
  const auto size = [](double bytes) { return format_size(static_cast<std::uint64_t>(bytes)); };
  if (parity) return fmt::format("at {}{}", size(*parity), is_ceiling ? " or less" : "");
  if (falls()) return fmt::format("at {} or less", size(advantage.front().x));
  return fmt::format("none up to {}, where it is {} {}× as fast", size(advantage.back().x),
                     is_ceiling ? "at most" : "at least", format_number(advantage.back().y));
}

std::vector<Crossing> crossings(const Evidence& evidence, const std::string& scheme) {
  std::map<std::string, Crossing> by_card;
  for (const Record* attack : evidence.where([&](const Record& record) {
         return record.role == Role::attacker && record.device.kind == DeviceKind::gpu &&
                record.params->scheme().name == scheme;
       })) {
    const std::string card = card_name(*attack);
    Crossing& crossing = by_card.try_emplace(card, card, !is_measured_gpu(*attack)).first->second;
    // Of several cards of one kind, the fastest stands for them.
    if (!crossing.attacks.empty() &&
        crossing.attacks.back()->params->describe() == attack->params->describe()) {
      if (rate(*attack).value > rate(*crossing.attacks.back()).value)
        crossing.attacks.back() = attack;
    } else {
      crossing.attacks.push_back(attack);
    }
  }
  std::vector<Crossing> all;
  for (auto& [card, crossing] : by_card) {
    for (const Record* attack : crossing.attacks) {
      const Record* login = evidence.login("cpu", attack->params);
      if (login == nullptr || login->cores != evidence.host().cores) continue;
      crossing.advantage.push_back(
          {real(attack->params->memory_bytes()), (rate(*attack) / rate(*login)).value});
      crossing.last_login = login;
      crossing.was_busy = crossing.was_busy || was_busy(login) || was_busy(attack);
    }
    if (crossing.advantage.empty()) continue;
    crossing.parity = parity_memory(crossing.advantage);
    all.push_back(crossing);
  }
  return all;
}

}  // namespace gpubench::study
