#pragma once

#include <string>
#include <vector>

#include "measure/records/join.hpp"
#include "measure/records/standing.hpp"

// The steps of a join that concern who took part.
namespace gpubench {

void label_participants(std::vector<Participant>& participants);

// The participants that advantages are against, the chosen one first. The others are its twins: the
// same processor, code and cores on other hosts, as in a cluster, which stand in where it has no
// rate. `advised` says which participants `tune` answered for.
std::vector<std::size_t> choose_defenders(Join& join, const std::vector<bool>& advised,
                                          const std::string& wanted);

}  // namespace gpubench
