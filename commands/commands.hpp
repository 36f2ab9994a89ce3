// Each command as a call. It tells the session's listener of its result too, and throws a
// UsageError, naming the key, for a bad request. In a request, what is empty or zero was not given.
#pragma once

#include "commands/advice/answer.hpp"
#include "commands/advice/audit.hpp"
#include "commands/grid.hpp"
#include "commands/report/advice.hpp"
#include "commands/report/filter.hpp"
#include "commands/report/report.hpp"
#include "commands/session.hpp"
#include "commands/study/study.hpp"
#include "measure/records/comparison.hpp"
#include "measure/sweep/schedule.hpp"
#include "measure/verifier.hpp"

namespace gpubench::commands {

using Names = std::vector<std::string>;

// False for a wrong hash, a failed device, or an unmet budget or rule.
struct Result {
  bool passed = true;
};

struct DevicesRequest {
  std::string write_kernels{};  // a folder
};
struct DevicesResult : Result {
  std::vector<std::vector<DevicePtr>> hardware{};  // each with every way of reaching it
  std::vector<Backend> backends{};
};
DevicesResult devices(Session& session, const DevicesRequest& request);

struct HashRequest {
  Grid parameters{};
  std::optional<Bytes> password{}, salt{}, data{}, secret{}, prior{};
  bool encoded = false;
  std::string device = "cpu", kernel{}, kernel_dir{};
};
struct HashResult : Result {
  ParamsPtr params{};
  Bytes hash{};
  std::string encoded{};
};
// Throws a Mismatch if a GPU's hash is not the CPU's.
HashResult hash(Session& session, const HashRequest& request);

struct VerifyRequest {
  Names files{}, devices{};
  VerifyOptions options{};
  std::string kernel_dir{}, compile_for{};
  std::uint64_t rounds = usual_rounds;
};
struct VerifyResult : Result {
  std::map<std::string, Verification> devices{};
};
VerifyResult verify(Session& session, const VerifyRequest& request);

struct RunRequest {
  Grid parameters{};
  Names from{}, devices{}, kernels{};
  std::optional<Role> role{};
  Options options{};
  std::uint64_t rounds = 1;
  sweep::SweepOptions sweep{};
};
struct RunResult : Result {
  std::vector<Record> records{};
};
RunResult run(Session& session, const RunRequest& request);

struct CheckRequest {
  Names files{}, fields{};
  Grid parameters{};
  Prices prices{};
  std::string policy{}, against = usual_card;
  double attacker_below = 0;
};
struct CheckResult : Result {
  advice::Audit audit{};
};
CheckResult check(Session& session, const CheckRequest& request);

// For the commands that read records and write a page.
struct PageRequest {
  Names files{};
  std::string output{}, figures{};
};

struct ReportRequest : PageRequest {
  report::ReportOptions options{};
  report::Filter only{};
  Names devices{};  // cards to model as well
  bool brief = false;
};
struct ReportResult : Result {
  Results results{};
};
ReportResult report(Session& session, const ReportRequest& request);

struct CompareRequest : PageRequest {
  double fail_below = 0;
};
struct CompareResult : Result {
  std::shared_ptr<const Results> before{}, after{};  // which the comparison points into
  Comparison comparison{};
};
CompareResult compare(Session& session, const CompareRequest& request);

struct TuneRequest {
  Budget budget{};                  // but for its cores, which follow from `cores`
  std::vector<double> latencies{};  // rising; several give a front, in place of the budget's own
  double cores = 0, max_seconds = 0, patience_seconds = 0;
  Grid parameters{};  // those that are not searched
  Prices prices{};
  std::string current{}, against{}, device{}, output{};
  std::uint64_t seed = 1;
  Names from{};  // records whose answer is told again, with nothing measured
};
struct TuneResult : Result {
  std::vector<Record> records{};
  std::vector<advice::Answer> answers{};  // one for each budget
  std::vector<report::Verdict> verdicts{};
};
TuneResult tune(Session& session, const TuneRequest& request);

struct TradeoffRequest {
  Grid parameters{};
  std::vector<double> shares{};
  bool execute = false;
  std::optional<Bytes> password{}, salt{};
  std::string graph{}, leak{}, output{};
  std::uint64_t nodes = 0, inputs = 0, device_memory = unlimited;
  Names against{};
  TradeoffOptions options{};
};
struct TradeoffResult : Result {
  std::vector<TradeoffRecord> records{};
  std::vector<LeakRecord> leaks{};
};
TradeoffResult tradeoff(Session& session, const TradeoffRequest& request);

struct ReproduceRequest {
  Names studies{};  // one; or none, to list them
  Names parts{}, devices{};
  bool quick = false, page_only = false;
  double max_seconds = 0, patience_seconds = 0;
  sweep::SweepOptions sweep{};  // whose output is a folder
};
struct ReproduceResult : Result {
  std::vector<study::Claim> claims{};
};
ReproduceResult reproduce(Session& session, const ReproduceRequest& request);

}  // namespace gpubench::commands
