#include "measure/devices/foreign/channel.hpp"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <system_error>

#include "core/error.hpp"

namespace gpubench::foreign {
namespace {

// Above any real count or length. A library that corrupts its worker could send anything.
constexpr std::uint32_t most_length = 1U << 26U;

template <class Byte, class Transfer>
bool transfer_all(Byte* bytes, std::size_t length, Transfer transfer) {
  while (length > 0) {
    const ssize_t done = transfer(bytes, length);
    if (done < 0 && errno == EINTR) continue;
    if (done <= 0) return false;
    bytes += done;
    length -= static_cast<std::size_t>(done);
  }
  return true;
}

bool receive_bytes(int socket, void* bytes, std::size_t length) {
  return transfer_all(static_cast<char*>(bytes), length,
                      [&](char* at, std::size_t left) { return recv(socket, at, left, 0); });
}

bool receive_length(int socket, std::uint32_t& length) {
  return receive_bytes(socket, &length, sizeof length) && length <= most_length;
}

void append_length(std::string& to, std::size_t length) {
  const auto word = static_cast<std::uint32_t>(length);
  to.resize(to.size() + sizeof word);
  std::memcpy(&to[to.size() - sizeof word], &word, sizeof word);
}

}  // namespace

bool send_message(int socket, const Message& message) {
  std::string bytes;
  append_length(bytes, message.size());
  for (const std::string& part : message) {
    append_length(bytes, part.size());
    bytes += part;
  }
  return transfer_all(bytes.data(), bytes.size(), [&](const char* at, std::size_t left) {
    return send(socket, at, left, MSG_NOSIGNAL);
  });
}

std::optional<Message> receive_message(int socket) {
  std::uint32_t count = 0;
  if (!receive_length(socket, count)) return {};
  Message message;
  while (message.size() < count) {
    std::uint32_t length = 0;
    if (!receive_length(socket, length)) return {};
    if (!receive_bytes(socket, message.emplace_back(length, '\0').data(), length)) return {};
  }
  return message;
}

void fail_to(const std::string& what) {
  throw DeviceError(fmt::format("cannot {}: {}", what, std::generic_category().message(errno)));
}

std::string describe_end(int status) {
  if (WIFEXITED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
  return fmt::format("crashed ({})", strsignal(WTERMSIG(status)));
}

}  // namespace gpubench::foreign
