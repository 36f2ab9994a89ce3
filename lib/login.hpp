#pragma once

#include "core/bytes.hpp"
#include "cpu/pages.hpp"
#include "schemes/lyra2/shape.hpp"

namespace gpubench::lib {

// Memory for a matrix, which core dumps and forked children do not get.
class Matrix {
 public:
  explicit Matrix(std::size_t bytes);

  [[nodiscard]] std::uint8_t* data() const { return pages_.data(); }
  [[nodiscard]] std::size_t size() const { return bytes_; }

 private:
  cpu::Pages pages_;
  std::size_t bytes_;
};

// Wipes some bytes when its scope ends.
class Wiper {
 public:
  explicit Wiper(Bytes& bytes) : bytes_(bytes) {}
  ~Wiper() {
    if (!bytes_.empty()) cpu::wipe(bytes_.data(), bytes_.size());
  }
  Wiper(const Wiper&) = delete;
  Wiper& operator=(const Wiper&) = delete;

 private:
  Bytes& bytes_;
};

// One hash as the program's defender makes it. Whether it returns or throws, it leaves the matrix
// zero and no trace in the threads that it started. The calling thread is the caller's to wipe.
void compute_hash(const Lyra2Shape& shape, ByteView password, ByteView salt, const Matrix& matrix,
                  std::uint8_t* hash);

}  // namespace gpubench::lib
