// The kernel tests prove only as much as the interpreter can catch.
#include <gmock/gmock.h>

#include <cstring>

#include "tests/cuda/ptx/parser.hpp"
#include "tests/cuda/ptx/scheduler.hpp"

namespace ptx {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using Words = std::vector<Word>;

// The body starts on line 2. It has %t for the thread, 256 shared bytes at `s`, 16 local ones at
// `l`, and a word of global memory for each thread from %all on, its own at %own. These hold 7 at
// the start and %x at the end.
Words run_body(const std::string& body, unsigned threads = 1, Word seed = 1) {
  const std::string text =
      ".extern .shared .b8 s[]; .entry k(.param .u64 all) { .local .b8 l[16]; .reg .pred %p, %q;"
      ".reg .b64 %x, %t, %all, %own, %r<4>; ld.param.u64 %all, [all]; mov.u32 %t, %tid.x;"
      "mad.wide.u32 %own, %t, 8, %all;\n" +
      body + "\nst.global.u64 [%own], %x; }";
  Words words(threads, 7);
  const std::size_t bytes = threads * sizeof(Word);
  GlobalMemory memory;
  const Word address = memory.allocate(bytes);
  std::memcpy(memory.find(address, bytes), words.data(), bytes);
  run(parse(text, {}).at(0),
      {.group_size = threads, .shared_bytes = 256, .parameters = {address}, .seed = seed}, memory);
  std::memcpy(words.data(), memory.find(address, bytes), bytes);
  return words;
}

std::string failure_of(const std::string& body, unsigned threads = 1, Word seed = 1) {
  try {
    run_body(body, threads, seed);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "no failure";
}

TEST(Instructions, GiveValuesWorkedOutFromTheManual) {
  const std::vector<std::pair<std::string, std::uint32_t>> cases{
      {"mul.hi.u32 %x, -1, 3;", 2},
      {"mul.hi.s32 %x, -1, 3;", 0xffffffff},
      {"mul.hi.u64 %x, -1, -2;", 0xfffffffd},
      {"mul.wide.s16 %x, 0xffff, 3;", 0xfffffffd},
      {"div.s32 %x, -7, 2;", 0xfffffffd},
      {"rem.s32 %x, -7, 2;", 0xffffffff},
      {"rem.u32 %x, -7, 10;", 9},
      {"min.s32 %x, -1, 1;", 0xffffffff},
      {"min.u32 %x, -1, 1;", 1},
      {"shr.s32 %x, 0x80000000, 40;", 0xffffffff},
      {"shr.u32 %x, -1, 28;", 0xf},
      {"shl.b32 %x, 1, 64;", 0},
      {"shf.l.wrap.b32 %x, 0x12345678, 0x9abcdef0, 40;", 0xbcdef012},
      {"shf.r.wrap.b32 %x, 0x12345678, 0x9abcdef0, 8;", 0xf0123456},
      {"shf.r.clamp.b32 %x, 0x12345678, 0x9abcdef0, 40;", 0x9abcdef0},
      {"prmt.b32 %x, 0x33221100, 0xf7665544, 0xf714;", 0xfff71144},
      {"lop3.b32 %x, 0xf0, 0xcc, 0xaa, 0x1e;", 0x1e},
      {"bfe.u32 %x, 0xabcd, 4, 8;", 0xbc},
      {"bfe.s32 %x, 0xabcd, 4, 8;", 0xffffffbc},
      {"bfi.b32 %x, 0x123, 0xabcd, 4, 8;", 0xa23d},
      {"dp4a.u32.u32 %x, 0xff020304, 0x02010101, 1;", 520},
      {"dp4a.s32.u32 %x, 0xff020304, 0x02010101, 1;", 8},
      {"popc.b32 %x, -2;", 31},
      {"clz.b32 %x, 0x100;", 23},
      {"brev.b32 %x, 6;", 0x60000000},
      {"cvt.s32.s8 %x, 0x180;", 0xffffff80},
      {"add.cc.u32 %r0, -1, 1; addc.u32 %x, 4, 5;", 10},
      {"sub.cc.u32 %r0, 0, 1; subc.u32 %x, 9, 5;", 3},
      {"mad.lo.cc.u32 %r0, -1, 3, 3; madc.hi.u32 %x, -1, 3, 10;", 13},
      {"mov.b64 %r0, {-1, 2}; mov.b64 {_, %x}, %r0;", 2},
      {"mov.u32 %x, 1; { .reg .pred %x; setp.lt.s32 %x, -1, 0; mov.pred %p, %x; }"
       "@%p add.u32 %x, %x, 2; @!%p add.u32 %x, %x, 4;",
       3},
      {"cvta.shared.u64 %r0, s; st.v2.u32 [%r0+8], {1, -2}; ld.shared.s8 %x, [s+12];", 0xfffffffe},
      {"createpolicy.fractional.L2::evict_last.b64 %r0, 1.0; prefetch.global.L2 [%own];"
       "ld.global.nc.L1::no_allocate.L2::cache_hint.v2.u32 {%x, %r1}, [%own], %r0;",
       7},
      {"mov.u64 %r0, %clock64; mov.u32 %r1, %clock; sub.u32 %x, %r1, %r0;", 1}};
  for (const auto& [body, value] : cases) {
    EXPECT_EQ(static_cast<std::uint32_t>(run_body(body)[0]), value) << body;
  }
}

TEST(Instructions, ShuffleAndVote) {
  EXPECT_THAT(run_body("shfl.sync.idx.b32 %x, %t, 1, 0x1e1f, 15;", 4), ElementsAre(1, 1, 3, 3));
  EXPECT_THAT(run_body("shfl.sync.bfly.b32 %x|%p, %t, 3, 31, 15;", 4), ElementsAre(3, 2, 1, 0));
  EXPECT_THAT(run_body("shfl.sync.up.b32 %x, %t, 1, 0, 15;", 4), ElementsAre(0, 0, 1, 2));
  const std::string odd = "setp.ne.u32 %p, %t, 2;";
  EXPECT_THAT(run_body(odd + "vote.sync.ballot.b32 %x, %p, 15;", 4), Each(0b1011));
  EXPECT_THAT(run_body(odd + "vote.sync.any.pred %x, %p, 15;", 4), Each(1));
  EXPECT_THAT(run_body(odd + "vote.sync.all.pred %x, %p, 15;", 4), Each(0));
  EXPECT_THAT(run_body(odd + "vote.sync.uni.pred %x, %p, 15;", 4), Each(0));
}

TEST(Loading, NamesWhatItDoesNotKnow) {
  for (const char* line : {"frob.u32 %x, 1", "add.sat.s32 %x, 1, 2", "add.f32 %x, 1, 2",
                           "add.u32 %x, 1", "ld.global.L3.u64 %x, [%own]",
                           "ld.global.v2.u32 %x, [%own]", "bar.red.popc.u32 %x, 0, %p"}) {
    EXPECT_THAT(failure_of(std::string("ret; ") + line + ";"),
                AllOf(HasSubstr("PTX line 2: unknown instruction"), HasSubstr(line)));
  }
  EXPECT_THAT(failure_of("mov.u32 %r4, 1;"), HasSubstr("unknown name `%r4`"));
}

TEST(Memory, StartsAsGarbage) {
  for (const char* body : {"", "ld.shared.u64 %x, [s];", "ld.local.u64 %x, [l];"}) {
    EXPECT_THAT(run_body(body), ElementsAre(garbage_word)) << body;
  }
  GlobalMemory memory;
  EXPECT_EQ(*memory.find(memory.allocate(1), 1), garbage);
}

TEST(Memory, ChecksBoundsAndAlignment) {
  for (const char* body :
       {"ld.global.u8 %x, [%all+8];", "st.u8 [%all+-1], 0;", "st.shared.u8 [s+256], 0;",
        "ld.local.u8 %x, [l+16];", "cp.async.cg.shared.global [s], [%all], 16;"}) {
    EXPECT_THAT(failure_of(body), AllOf(HasSubstr("PTX line 2"), HasSubstr("out of bounds")))
        << body;
  }
  for (const char* body : {"ld.global.u32 %x, [%all+2];", "st.shared.v2.u64 [s+8], {0, 0};"}) {
    EXPECT_THAT(failure_of(body), AllOf(HasSubstr("PTX line 2"), HasSubstr("misaligned"))) << body;
  }
}

TEST(Copies, LandOnlyAtTheirWait) {
  const auto after = [](const std::string& middle) {
    return run_body("st.shared.u64 [s], 1; cp.async.ca.shared.global [s], [%own], 8;" + middle +
                    "ld.shared.u64 %x, [s];")[0];
  };
  const std::string commit = "cp.async.commit_group;";
  EXPECT_EQ(after("cp.async.wait_all;"), 7);
  EXPECT_EQ(after(commit + commit + "cp.async.wait_group 1;"), 7);
  EXPECT_EQ(after(""), garbage_word);
  EXPECT_EQ(after("cp.async.wait_group 0;"), garbage_word);
  EXPECT_EQ(after(commit + "cp.async.wait_group 1;"), garbage_word);
  EXPECT_EQ(after("st.global.u64 [%own], 8; cp.async.wait_all;"), garbage_word);
}

// Thread 0 writes shared memory and thread `reader` reads it, or the other way round.
std::string exchange(unsigned reader, const std::string& between, bool write_first = true) {
  const std::string write = "@%p st.shared.u64 [s], 5;";
  const std::string read = "@%q ld.shared.u32 %x, [s+4];";
  return "setp.eq.u32 %p, %t, 0; setp.eq.u32 %q, %t, " + std::to_string(reader) + ";" +
         (write_first ? write + between + read : read + between + write);
}

TEST(Races, AreFoundInEveryOrderUnlessBarriersJoinTheTwoThreads) {
  const std::string warps = "{ .reg .pred a, b; setp.lt.u32 a, %t, 64; setp.ge.u32 b, %t, 32;";
  const std::string lanes =
      "{ .reg .pred a, b; setp.lt.u32 a, %t, 2; sub.u32 %r0, %t, 1;"
      "setp.lt.u32 b, %r0, 2;";
  const std::vector<std::tuple<unsigned, std::string, bool>> cases{
      {1, "", true},
      {1, "shfl.sync.idx.b32 %r0, %t, 0, 31, -1;", true},
      {1, "bar.warp.sync -1;", false},
      {2, lanes + "@a bar.warp.sync 3; }", true},
      {32, "bar.warp.sync -1;", true},
      {32, "barrier.sync 0;", false},
      {32, warps + "mov.u32 %r0, 9; @a bar.sync %r0, 64; }", false},
      {64, warps + "@a bar.sync 1, 64; }", true}};
  for (Word seed = 0; seed < 8; ++seed) {
    for (const auto& [reader, between, races] : cases) {
      EXPECT_THAT(failure_of(exchange(reader, between, seed % 2 == 0), 96, seed),
                  HasSubstr(races ? "a race in shared memory" : "no failure"))
          << between;
    }
    const std::string by_warps = warps + "@a bar.sync 1, 64; @b bar.sync 2, 64; }";
    const std::string by_lanes = lanes + "@a bar.warp.sync 3; @b bar.warp.sync 6; }";
    EXPECT_EQ(failure_of(exchange(64, by_warps), 96, seed), "no failure");
    EXPECT_EQ(failure_of(exchange(2, by_lanes), 96, seed), "no failure");
  }
}

TEST(Scheduler, LetsEitherOfTwoThreadsRunFarAhead) {
  for (const char* other : {"1", "32"}) {
    // Thread 0 and the other each count to 200 in their own word. Thread 0 then reads the other's.
    const std::string body =
        std::string(
            "mov.u64 %x, 0; again: add.u64 %x, %x, 1; st.global.u64 [%own], %x;"
            "setp.lt.u64 %p, %x, 200; @%p bra again; mad.wide.u32 %r0, 8, ") +
        other +
        ", %all; ld.global.u64 %r1, [%all]; ld.global.u64 %x, [%r0];"
        "setp.ne.u32 %p, %t, 0; @%p mov.u64 %x, %r1; bar.sync 0;";
    bool first_led = false;
    bool other_led = false;
    for (Word seed = 0; seed < 200; ++seed) {
      const Words seen = run_body(body, 64, seed);
      first_led |= seen[0] < 10;
      other_led |= seen[std::stoul(other)] < 10;
    }
    EXPECT_TRUE(first_led && other_led) << other;
  }
}

TEST(Scheduler, FindsDeadlocksAndBadBarriers) {
  EXPECT_THAT(failure_of("bar.sync 1, 96;", 64), HasSubstr("deadlock at PTX line 2"));
  EXPECT_THAT(failure_of("setp.eq.u32 %p, %t, 0; @%p bar.warp.sync 3; bar.sync 0;", 2),
              HasSubstr("deadlock"));
  EXPECT_THAT(failure_of("bar.warp.sync 1;", 2), HasSubstr("the mask leaves out"));
  EXPECT_THAT(failure_of("bar.sync 16;"), HasSubstr("one of 16"));
  const std::string split = "setp.eq.u32 %p, %t, 0;";
  EXPECT_THAT(failure_of(split + "@%p bar.sync 0; @!%p bar.sync 0;", 2), HasSubstr("two places"));
  EXPECT_EQ(failure_of(split + "@%p barrier.sync 0; @!%p barrier.sync 0;", 2), "no failure");
  EXPECT_EQ(failure_of("setp.gt.u32 %p, %t, 8; @%p ret; bar.sync 0;", 64), "no failure");
}

}  // namespace
}  // namespace ptx
