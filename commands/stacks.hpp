// The software in which a site sets its parameters, from stacks.yaml.
#pragma once

#include "commands/advice/family.hpp"
#include "measure/records/record.hpp"

namespace gpubench::commands {

class Stack {
 public:
  // Throws a UsageError that lists the names.
  explicit Stack(const std::string& name);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::vector<std::string> schemes() const;
  // Keeps a search to what the stack can express, or throws a UsageError.
  void confine(advice::SearchSpace& space) const;
  // Those that may time the scheme: the stack's own code first, and then a stand-in.
  [[nodiscard]] std::vector<std::string> devices_for(const Scheme& scheme) const;
  // Adds to a record's advice what it was timed in, and the settings to paste.
  void complete(Record& record) const;

 private:
  struct Offer {
    advice::SearchSpace space;
    std::string code;  // the title of the stack's own
    std::vector<std::string> own_devices;
    std::string stand_in;
    std::string settings;
  };
  [[nodiscard]] const Offer* offer_for(const Scheme& scheme) const;

  std::string name_;
  std::vector<Offer> offers_;
};

}  // namespace gpubench::commands
