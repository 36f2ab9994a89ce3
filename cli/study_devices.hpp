#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "commands/study/study.hpp"
#include "measure/devices/machine.hpp"
#include "measure/sweep/schedule.hpp"

namespace gpubench::reproduce {

// This machine's devices and those of --device, put to the stages of one study.
class StudyDevices {
 public:
  // Throws a UsageError for a device that the study has no use for.
  StudyDevices(const study::Study& study, Arguments arguments, Machine& machine);

  [[nodiscard]] const study::Resources& resources() const { return resources_; }
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  // The points of the stages that --part allows, but for those that an earlier call gave.
  // They must not outlive the devices.
  std::vector<sweep::Point> points_of(const std::vector<study::Stage>& stages);

 private:
  void admit(const study::Study& study, const ChosenDevice& chosen);
  const ChosenDevice& chosen(const std::string& id);
  bool computes(const std::string& id, const ParamsPtr& params);
  sweep::SweepDevice& device(const std::string& id, Role role, const study::Stage& stage);

  Arguments arguments_;
  Machine* machine_;
  Environment environment_;
  study::Resources resources_;
  std::vector<std::string> notes_;
  std::map<std::string, ChosenDevice> chosen_;
  std::map<std::string, sweep::SweepDevice> devices_;
  std::set<std::pair<const sweep::SweepDevice*, std::string>> given_;
};

}  // namespace gpubench::reproduce
