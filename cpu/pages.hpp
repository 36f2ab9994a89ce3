#pragma once

#include <cstddef>
#include <cstdint>

namespace gpubench::cpu {

class Team;

// Zeroes memory in a way that the compiler may not drop.
void wipe(void* memory, std::size_t bytes);
// The same, with a share for each thread.
void wipe(Team& team, std::uint8_t* memory, std::uint64_t bytes);

// Fresh memory from the system, on huge pages where it gives them; or from the heap, if it is
// small.
class Pages {
 public:
  explicit Pages(std::uint64_t bytes);
  ~Pages();
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;

  [[nodiscard]] std::uint8_t* data() const { return data_; }

 private:
  void* mapping_ = nullptr;
  std::size_t mapped_bytes_ = 0;
  std::uint8_t* data_;
};

}  // namespace gpubench::cpu
