#pragma once

#include "commands/commands.hpp"

namespace gpubench::commands {

// This machine's devices and those of the request, put to the stages of one study.
class StudyDevices {
 public:
  // Throws a UsageError for a device that the study has no use for.
  StudyDevices(Session& session, const study::Study& study, ReproduceRequest request);

  [[nodiscard]] const study::Resources& resources() const { return resources_; }
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  // The points of the stages that the request allows, but for those that an earlier call gave.
  // They must not outlive the devices.
  std::vector<sweep::Point> points_of(const std::vector<study::Stage>& stages);

 private:
  void admit(const study::Study& study, const ChosenDevice& chosen);
  const ChosenDevice& chosen(const std::string& id);
  bool computes(const std::string& id, const ParamsPtr& params);
  sweep::SweepDevice& device(const std::string& id, Role role, const study::Stage& stage);

  Session* session_;
  ReproduceRequest request_;
  study::Resources resources_;
  std::vector<std::string> notes_;
  std::map<std::string, ChosenDevice> chosen_;
  std::map<std::string, sweep::SweepDevice> devices_;
  std::set<std::pair<const sweep::SweepDevice*, std::string>> given_;
};

}  // namespace gpubench::commands
