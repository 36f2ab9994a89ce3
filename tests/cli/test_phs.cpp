// Stands for someone else's library: PHS() at the default parameters, with the fault that the
// environment's PHS_FAULT names. It gets its hashes from the program, so it links none of our code.
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

std::string hex(const void* bytes, std::size_t length) {
  std::string text;
  for (std::size_t i = 0; i < length; ++i) {
    const unsigned char byte = static_cast<const unsigned char*>(bytes)[i];
    text += "0123456789abcdef"[byte / 16];
    text += "0123456789abcdef"[byte % 16];
  }
  return text;
}

bool read_hash(const std::string& command, unsigned char* hash, std::size_t length) {
  // NOLINTNEXTLINE(bugprone-command-processor): the command holds only our path, hex and numbers
  std::FILE* pipe = popen(command.c_str(), "re");
  if (pipe == nullptr) return false;
  std::string text(2 * length + 1, '\0');
  const bool whole = std::fread(text.data(), 1, text.size(), pipe) == text.size();
  if (pclose(pipe) != 0 || !whole) return false;
  for (std::size_t i = 0; i < length; ++i) {
    hash[i] = static_cast<unsigned char>(std::stoi(text.substr(2 * i, 2), nullptr, 16));
  }
  return true;
}

}  // namespace

extern "C" int PHS(void* out, std::size_t outlen, const void* in, std::size_t inlen,
                   const void* salt, std::size_t saltlen, unsigned t_cost, unsigned m_cost) {
  static std::atomic<int> calls = 0;
  const char* variable = std::getenv("PHS_FAULT");
  const std::string fault = variable != nullptr ? variable : "";
  if (fault == "refuse") return 7;
  if (fault == "write-nothing") return 0;
  if (fault == "crash") std::raise(SIGSEGV);
  if (fault == "exit") _exit(0);
  if (fault == "hang-deaf") std::signal(SIGALRM, SIG_IGN);
  if (fault.starts_with("hang")) sleep(600);
  if (fault == "print") dprintf(STDOUT_FILENO, "hashing\n");

  auto* hash = static_cast<unsigned char*>(out);
  const std::string command = "'" PROGRAM "' hash --tcost " + std::to_string(t_cost) + " --mcost " +
                              std::to_string(m_cost) + " --outlen " + std::to_string(outlen) +
                              " --password-hex=" + hex(in, inlen) +
                              " --salt-hex=" + hex(salt, saltlen);
  if (!read_hash(command, hash, outlen)) return 1;
  const bool is_first = calls++ == 0;
  if (fault == "flip" || (fault == "flip-after-first" && !is_first) ||
      (fault == "flip-first" && is_first)) {
    hash[outlen - 1] ^= 1U;
  }
  return 0;
}
