#include <array>
#include <cstring>
#include <memory>
#include <tuple>

#include "core/device.hpp"
#include "core/host.hpp"
#include "core/shared_library.hpp"
#include "core/text.hpp"
#include "measure/devices/foreign/code.hpp"

namespace gpubench::foreign {
namespace {

// On x86-64 and 64-bit Arm Linux, each integer or pointer argument takes one 64-bit place, and a
// function ignores those past its own. So one type serves for every call.
using Word = std::uint64_t;
static_assert(sizeof(void*) == sizeof(Word));
using Words = std::array<Word, 13>;
using AnyFunction = Word(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word,
                         Word);

Word word_for(const void* pointer) { return reinterpret_cast<Word>(pointer); }

Task task_in(const SharedLibrary& library, const Message& job) {
  // The result goes in front of the output, which starts on a boundary that suits any structure.
  constexpr std::size_t front = 16;
  const auto buffer = std::make_shared<std::string>(front, '\0');
  // Copies, since an input may be a structure, and its tag leaves it unaligned.
  const auto inputs = std::make_shared<std::vector<Bytes>>();
  Words words{};
  for (std::size_t i = 1; i < job.size(); ++i) {
    const char* text = job[i].c_str() + 1;
    Word& word = words.at(i - 1);
    switch (static_cast<ArgumentTag>(job[i].front())) {
      case ArgumentTag::number:
        word = std::stoull(text);
        break;
      case ArgumentTag::bytes:
        word = word_for(inputs->emplace_back(text, job[i].c_str() + job[i].size() + 1).data());
        break;
      case ArgumentTag::output:
        buffer->resize(front + std::stoull(text), static_cast<char>(poison_byte));
        word = word_for(buffer->data() + front);
        break;
      case ArgumentTag::result_of:
        word = library.function<Word()>(text)();
        break;
    }
  }
  return [buffer, inputs, words, function = library.function<AnyFunction>(job.at(0).c_str())] {
    const Word result = std::apply(function, words);
    std::memcpy(buffer->data() + front - sizeof result, &result, sizeof result);
    return Outcome{.output = buffer->substr(front - sizeof result)};
  };
}

}  // namespace

Code library_code(const std::string& start, const std::string& symbol,
                  std::span<const std::string> files) {
  // The loader would take $ORIGIN from whatever wraps dlopen, such as a sanitizer.
  const std::string origin = host::program_folder();
  std::vector<std::string> paths;
  for (const std::string& file : files) paths.push_back(replaced(file, "$ORIGIN", origin));
  // This process has a libsodium of its own, which must not stand in for parts of a lib:
  // device's. Code that is known only by a symbol may rely on the usual order.
  const SharedLibrary library(
      paths, symbol.empty() ? SharedLibrary::Lookup::own_first : SharedLibrary::Lookup::usual);
  if (!start.empty()) library.function<int()>(start.c_str())();
  if (!symbol.empty()) library.function<void()>(symbol.c_str());
  return {.task_for = [library](const Message& job) { return task_in(library, job); },
          .file = library.file()};
}

}  // namespace gpubench::foreign
