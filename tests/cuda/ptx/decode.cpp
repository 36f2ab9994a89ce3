// Which opcodes there are, but for those of arithmetic.cpp.
#include "tests/cuda/ptx/decode.hpp"

#include <algorithm>
#include <initializer_list>

#include "tests/cuda/ptx/arithmetic.hpp"
#include "tests/cuda/ptx/transfers.hpp"

namespace ptx {
namespace {

const std::map<std::string_view, Type> types = [] {
  std::map<std::string_view, Type> all{{"pred", {.bits = 1, .mask = 1}}};
  for (const char* name :
       {"b8", "u8", "s8", "b16", "u16", "s16", "b32", "u32", "s32", "b64", "u64", "s64"}) {
    const auto bits = static_cast<unsigned>(std::stoi(name + 1));
    const Word top = Word{1} << (bits - 1);
    all[name] = {.bits = bits, .mask = 2 * top - 1, .sign = name[0] == 's' ? top : 0};
  }
  return all;
}();

const std::map<std::string_view, Space> spaces{{"global", Space::global},
                                               {"shared", Space::shared},
                                               {"shared::cta", Space::shared},
                                               {"local", Space::local},
                                               {"param", Space::param}};

// They steer caches, and change no value.
bool is_hint(std::string_view part) {
  static constexpr std::array hints{"nc",
                                    "ca",
                                    "cg",
                                    "cs",
                                    "cv",
                                    "lu",
                                    "wb",
                                    "wt",
                                    "weak",
                                    "volatile",
                                    "L1",
                                    "L2",
                                    "L1::evict_normal",
                                    "L1::evict_unchanged",
                                    "L1::evict_first",
                                    "L1::evict_last",
                                    "L1::no_allocate",
                                    "L2::evict_normal",
                                    "L2::evict_unchanged",
                                    "L2::evict_first",
                                    "L2::evict_last",
                                    "L2::64B",
                                    "L2::128B",
                                    "L2::256B",
                                    "L2::cache_hint"};
  return std::ranges::find(hints, part) != hints.end();
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

// Moves types, spaces and vector widths into the instruction, drops hints, and returns the rest.
std::string stem_of(std::string_view opcode, Instruction& instruction) {
  std::string stem(opcode.substr(0, opcode.find('.')));
  const bool on_memory = is_one_of(stem, {"ld", "st", "cp", "prefetch", "createpolicy", "cvta"});
  for (std::size_t at = stem.size(); at < opcode.size();) {
    const std::string_view part = opcode.substr(at + 1, opcode.find('.', at + 1) - at - 1);
    at += part.size() + 1;
    if (types.contains(part)) {
      instruction.type = types.at(part);
      if (instruction.first_type.bits == 0) instruction.first_type = instruction.type;
    } else if (on_memory && spaces.contains(part)) {
      instruction.space = spaces.at(part);
    } else if (on_memory && (part == "v2" || part == "v4")) {
      instruction.count = part == "v2" ? 2 : 4;
    } else if (!on_memory || !is_hint(part)) {
      stem.append(".").append(part);
    }
  }
  return stem;
}

struct Meaning {
  Handler run = nullptr;
  Flow flow = Flow::next;
  unsigned count = 1;
};

void nothing(const Instruction& /*instruction*/, Warp& /*warp*/, Lanes /*lanes*/) {}
void trap(const Instruction& /*instruction*/, Warp& /*warp*/, Lanes lanes) {
  throw Violation(Violation::other, static_cast<unsigned>(std::countr_zero(lanes)), "a trap");
}

// By stem and form of operands.
const std::map<std::string, Meaning> meanings{
    {"ld ra", {load}},
    {"ld {rr}a", {.run = load, .count = 2}},
    {"ld {rrrr}a", {.run = load, .count = 4}},
    {"st ar", {store}},
    {"st a{rr}", {.run = store, .count = 2}},
    {"st a{rrrr}", {.run = store, .count = 4}},
    {"cp.async aar", {start_copy}},
    {"cp.async.commit_group ", {commit_copies}},
    {"cp.async.wait_group r", {await_copy_groups}},
    {"cp.async.wait_all ", {await_all_copies}},
    {"cvta rr", {to_generic}},
    {"cvta.to rr", {from_generic}},
    {"prefetch a", {nothing}},
    {"createpolicy.fractional r", {nothing}},
    {"createpolicy.fractional rf", {nothing}},
    {"createpolicy.fractional rr", {nothing}},
    {"createpolicy.range rarr", {nothing}},
    {"createpolicy.cvt rr", {nothing}},
    {"mov r{rr}", {pack<2>}},
    {"mov r{rrrr}", {pack<4>}},
    {"mov {rr}r", {unpack<2>}},
    {"mov {rrrr}r", {unpack<4>}},
    {"mov rc", {read_clock}},
    {"trap ", {trap}},
    {"bra ", {.flow = Flow::branch}},
    {"bra.uni ", {.flow = Flow::branch}},
    {"ret ", {.flow = Flow::exit}},
    {"exit ", {.flow = Flow::exit}},
    {"shfl.sync.idx r|rrrrr", {.flow = Flow::shuffle_index}},
    {"shfl.sync.bfly r|rrrrr", {.flow = Flow::shuffle_butterfly}},
    {"shfl.sync.up r|rrrrr", {.flow = Flow::shuffle_up}},
    {"shfl.sync.down r|rrrrr", {.flow = Flow::shuffle_down}},
    {"vote.sync.ballot rrr", {.flow = Flow::vote_ballot}},
    {"vote.sync.any rrr", {.flow = Flow::vote_any}},
    {"vote.sync.all rrr", {.flow = Flow::vote_all}},
    {"vote.sync.uni rrr", {.flow = Flow::vote_uniform}},
    {"bar.warp.sync r", {.flow = Flow::warp_barrier}},
    {"bar.sync r", {.flow = Flow::barrier}},
    {"bar.sync rr", {.flow = Flow::barrier}},
    {"bar.arrive rr", {.flow = Flow::barrier_arrival}},
};

// Brings the several ways of writing an instruction to the one that the table has.
void normalise(std::string_view opcode, std::string& stem, Operands& operands) {
  if (opcode.find(".L2::cache_hint") != std::string_view::npos) {
    operands.form = operands.form.ends_with('r') ? operands.form.substr(0, operands.form.size() - 1)
                                                 : "no policy";
  }
  if (stem.starts_with("shfl") && operands.form == "rrrrr") {
    operands.form = "r|rrrrr";
    operands.slots.insert(operands.slots.begin() + 1, slot::sink);
  }
  if (stem.starts_with("barrier.")) stem.erase(3, 4);
  if (stem.starts_with("bar.cta.")) stem.erase(3, 4);
  if (stem.starts_with("bar.") && stem.ends_with(".aligned")) stem.erase(stem.rfind('.'));
}

}  // namespace

Type type_named(std::string_view name) {
  if (!types.contains(name)) throw Unknown("unknown type `" + std::string(name) + "`");
  return types.at(name);
}

bool decode(std::string_view opcode, Operands operands, Instruction& instruction) {
  std::string stem = stem_of(opcode, instruction);
  instruction.aligned = stem.starts_with("bar.") || stem.ends_with(".aligned");
  normalise(opcode, stem, operands);
  if (operands.slots.size() > instruction.operands.size()) return false;
  std::ranges::copy(operands.slots, instruction.operands.begin());

  if (const auto found = meanings.find(stem + " " + operands.form); found != meanings.end()) {
    instruction.run = found->second.run;
    instruction.flow = found->second.flow;
    const unsigned bits = instruction.type.bits * instruction.count;
    if (is_one_of(stem, {"ld", "st"}) && (bits < 8 || bits > 128)) return false;
    return instruction.count == found->second.count;
  }
  if (instruction.type.bits == 0 || operands.form != std::string(operands.slots.size(), 'r')) {
    return false;
  }
  instruction.run = find_arithmetic(stem, operands.slots.size());
  return instruction.run != nullptr;
}

}  // namespace ptx
