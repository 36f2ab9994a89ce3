#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "commands/study/claim.hpp"
#include "commands/study/evidence.hpp"
#include "formats/document/document.hpp"
#include "measure/records/record.hpp"

// A published experiment: what to measure, and how to judge its claims from the records.
namespace gpubench::study {

// Who can take part here, by device id.
struct Resources {
  bool quick = false;
  std::uint64_t cores = 1;
  std::vector<std::string> instruction_sets{};
  std::vector<std::string> attackers{};  // that compute: GPUs, and OpenCL devices that were named
  std::vector<std::string> models{};
  std::vector<std::string> programs{};  // someone else's
  // Whether a program gives the right hash for these parameters.
  std::function<bool(const std::string&, const ParamsPtr&)> computes{};
};

// Every point, on every device named, as `run` would measure it.
struct Stage {
  std::string part;  // as --part names it
  std::vector<ParamsPtr> points;
  std::vector<std::string> defenders{};
  std::vector<std::string> attackers{};
  Options options{};
  bool times_memmove = false;  // of each point's memory, as the defender's probe
};

struct Findings {
  std::vector<Claim> claims{};
  std::vector<Block> exhibits{};  // the figures and tables behind them
};

struct Study {
  std::string name;
  std::string title;
  std::string source;
  std::vector<std::string> method;  // paragraphs
  std::string programs{};           // whose code --device may name; empty if nobody's
  bool takes_gpus = false;
  std::string printed_hashes{};  // the embedded file of those that the source prints
  std::vector<Stage> (*stages)(const Resources&);
  // Stages that follow from the results so far, for a method that goes in steps.
  std::vector<Stage> (*next_stages)(const Resources&, const Evidence&) = nullptr;
  // The hashes whose memory goes to dieharder, if that part is asked for by name.
  std::vector<ParamsPtr> (*memories)() = nullptr;
  Findings (*judge)(const Evidence&);
};

const std::vector<Study>& studies();
const Study& find_study(const std::string& name);

// `Settings` with numbers for values.
ParamsPtr point(const std::string& scheme, const std::map<std::string, std::uint64_t>& numbers,
                Settings words = {});

// The known answers of a file that is part of the program.
std::vector<KnownAnswer> printed_hashes(const Study& study);

}  // namespace gpubench::study
