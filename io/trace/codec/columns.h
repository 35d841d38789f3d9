// Lossless packing of columns of numbers, which is what makes a trace small. A real that was once
// printed in decimal is stored as that integer, and integers as small differences. The bit stream
// is part of the format, and io/trace/README.md specifies it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace afield {

// A column holds 64-bit words, at least one: two's-complement integers, or the bits of doubles.
class ColumnWriter {
 public:
  void Clear() { bits_ = 0; }
  void AddIntegers(std::span<const uint64_t> column);
  void AddReals(std::span<const uint64_t> column);
  // They last until the next call.
  std::string_view bytes() const { return {bytes_.data(), (bits_ + 7) / 8}; }

 private:
  class Bits;

  void PutIntegers(std::span<const uint64_t> column, Bits& out);
  bool PutDecimals(std::span<const uint64_t> column, size_t unit, int digits, Bits& out);
  void PutBinaries(std::span<const uint64_t> column, Bits& out);

  std::string bytes_;
  size_t bits_ = 0;
  std::vector<uint64_t> integers_;
  std::vector<uint64_t> corrections_;
  std::vector<uint64_t> residuals_;
};

class ColumnReader {
 public:
  // Copies the bytes.
  void Start(std::string_view bytes);
  // Fills `column`, whose size must be the written one. False if the bytes are too few, or hold
  // what no writer makes.
  [[nodiscard]] bool Take(std::span<uint64_t> column);

 private:
  uint64_t Peek() const;
  uint64_t TakeBits(int count);
  uint64_t TakeWord();
  bool TakeIntegers(std::span<uint64_t> column);
  bool TakeDecimals(std::span<uint64_t> column);

  std::string bytes_;  // With zeros after them, so that Peek can read whole words.
  size_t end_bit_ = 0;
  size_t bit_ = 0;
  std::vector<uint64_t> corrections_;
};

}  // namespace afield
