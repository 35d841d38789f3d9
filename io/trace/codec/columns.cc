#include "io/trace/codec/columns.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>
#include <numeric>
#include <optional>

namespace afield {
namespace {

enum ColumnForm : uint8_t { kIntegerForm, kBinaryForm, kDecimalForm };
// What is taken from each integer after the first.
enum Predictor : uint8_t { kConstantColumn, kPredictZero, kPredictSame, kPredictLine };

// What importers multiply a file's numbers by, powers of ten aside: nothing, g, degrees, minutes of
// arc, knots, km/h, inches and feet.
constexpr std::array<double, 8> kColumnUnits{
    1, 9.80665, std::numbers::pi / 180, 1.0 / 60, 1852.0 / 3600, 1000.0 / 3600, 0.0254, 0.3048};

template <typename T, size_t kCount>
constexpr std::array<T, kCount> PowersOfTen() {
  std::array<T, kCount> powers{1};
  for (size_t i = 1; i < kCount; ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}
constexpr int kMostDecimals = 22;  // A double holds no higher power of ten exactly.
constexpr auto kRealTens = PowersOfTen<double, kMostDecimals + 1>();
constexpr auto kWholeTens = PowersOfTen<uint64_t, 17>();

constexpr uint64_t kSignBit = uint64_t{1} << 63;
// What one unaligned word is sure to hold.
constexpr int kMostBitsAtOnce = 56;

int WidthOf(uint64_t word) { return static_cast<int>(std::bit_width(word)); }
uint64_t LowBitsOf(uint64_t word, int count) { return word & ((uint64_t{1} << count) - 1); }
// All ones if the top bit is set, and else zero.
uint64_t SignMaskOf(uint64_t word) { return 0 - (word >> 63); }
uint64_t MagnitudeOf(uint64_t word) { return (word ^ SignMaskOf(word)) - SignMaskOf(word); }
uint64_t ZigZag(uint64_t word) { return (word << 1) ^ SignMaskOf(word); }
uint64_t UnZigZag(uint64_t word) { return (word >> 1) ^ (0 - (word & 1)); }
double AbsoluteOf(uint64_t bits) { return std::bit_cast<double>(bits & ~kSignBit); }

uint64_t BitsOfDecimal(uint64_t scaled, double power, double unit) {
  return std::bit_cast<uint64_t>(static_cast<double>(static_cast<int64_t>(scaled)) / power * unit);
}

// A magnitude as a whole number of units over a power of ten, to within two ulps. Importers round
// at other steps than BitsOfDecimal does, and the correction makes up for that.
struct ScaledReal {
  uint64_t scaled = 0;
  uint64_t correction = 0;
};

class DecimalScale {
 public:
  DecimalScale(size_t unit, int digits)
      : unit_(kColumnUnits[unit]),
        power_(kRealTens[static_cast<size_t>(digits)]),
        factor_(power_ / unit_) {}

  std::optional<ScaledReal> Fit(uint64_t bits) const {
    const double rounded = AbsoluteOf(bits) * factor_ + 0.5;
    if (!(rounded < 0x1p49)) return std::nullopt;
    const auto scaled = static_cast<uint64_t>(static_cast<int64_t>(rounded));
    const uint64_t correction = (bits & ~kSignBit) - BitsOfDecimal(scaled, power_, unit_);
    return correction + 2 <= 4 ? std::optional(ScaledReal{scaled, correction}) : std::nullopt;
  }

 private:
  double unit_;
  double power_;
  double factor_;
};

struct DecimalFit {
  size_t unit = 0;
  int digits = 0;  // After the point.
  uint64_t scaled = 0;
};

// With the fewest digits that do, if about thirteen significant ones are enough.
std::optional<DecimalFit> FitDecimal(uint64_t bits, size_t unit) {
  const auto exponent =
      static_cast<int>(std::bit_cast<uint64_t>(AbsoluteOf(bits) / kColumnUnits[unit]) >> 52) - 1023;
  int digits = std::clamp((45 - exponent) * 301 / 1000, 0, kMostDecimals);
  const std::optional<ScaledReal> fit = DecimalScale(unit, digits).Fit(bits);
  if (!fit) return std::nullopt;
  uint64_t scaled = fit->scaled;
  for (; digits > 0 && scaled % 10 == 0; scaled /= 10) --digits;
  return DecimalFit{unit, digits, scaled};
}

// The unit in which three of the column's values have the fewest digits.
std::optional<DecimalFit> GuessDecimals(std::span<const uint64_t> column) {
  constexpr uint64_t kPlainlyShort = 10'000'000;
  std::array probes{column.front(), column[column.size() / 2], column.back()};
  if (AbsoluteOf(probes[0]) == 0) probes[0] = *std::ranges::max_element(column, {}, AbsoluteOf);
  std::optional<DecimalFit> best;
  for (size_t unit = 0; unit < kColumnUnits.size(); ++unit) {
    DecimalFit all{unit};
    const bool fits = std::ranges::all_of(probes, [&](uint64_t bits) {
      const std::optional<DecimalFit> fit = FitDecimal(bits, unit);
      if (fit) all = {unit, std::max(all.digits, fit->digits), std::max(all.scaled, fit->scaled)};
      return fit.has_value();
    });
    if (fits && (!best || all.scaled < best->scaled)) best = all;
    if (best && best->scaled < kPlainlyShort) break;
  }
  return best;
}

// Text such as "%.7g" prints has a fixed number of significant digits, so its large values end in
// zeros. This numbers only the values that can occur, and returns the precision, or else zero.
size_t SkipTrailingZeros(std::span<uint64_t> magnitudes) {
  const uint64_t largest = *std::ranges::max_element(magnitudes);
  size_t precision = 6;
  const auto excess_of = [&](uint64_t magnitude) {
    size_t excess = 0;
    while (magnitude >= kWholeTens[precision + excess]) ++excess;
    return excess;
  };
  for (const uint64_t magnitude : magnitudes) {
    if (largest < kWholeTens[precision]) return 0;
    while (magnitude % kWholeTens[excess_of(magnitude)] != 0) ++precision;
  }
  for (uint64_t& magnitude : magnitudes) {
    const size_t excess = excess_of(magnitude);
    magnitude = magnitude / kWholeTens[excess] + excess * 9 * kWholeTens[precision - 1];
  }
  return precision;
}

Predictor BestPredictor(std::span<const uint64_t> column) {
  constexpr size_t kMostLookedAt = 32;
  if (std::ranges::all_of(column, [&](uint64_t word) { return word == column[0]; })) {
    return kConstantColumn;
  }
  std::array<int, 3> widths{};
  for (size_t i = 1; i < column.size(); i += 1 + column.size() / kMostLookedAt * 2) {
    const uint64_t step = column[i] - column[i - 1];
    widths[0] += WidthOf(ZigZag(column[i]));
    widths[1] += WidthOf(ZigZag(step));
    widths[2] += WidthOf(ZigZag(i > 1 ? step - (column[i - 1] - column[i - 2]) : step));
  }
  return static_cast<Predictor>(kPredictZero + (std::ranges::min_element(widths) - widths.begin()));
}

// Returns their greatest common divisor, by which they have been divided.
uint64_t DivideOut(std::span<uint64_t> residuals) {
  uint64_t divisor = 0;
  for (const uint64_t residual : residuals) {
    const uint64_t magnitude = MagnitudeOf(residual);
    if (magnitude == 0 || (divisor != 0 && magnitude % divisor == 0)) continue;
    divisor = std::gcd(divisor, magnitude);
    if (divisor == 1) return 1;
  }
  if (divisor == 0) return 1;
  for (uint64_t& residual : residuals) {
    const uint64_t sign = SignMaskOf(residual);
    residual = (MagnitudeOf(residual) / divisor ^ sign) - sign;
  }
  return divisor;
}

}  // namespace

// Appends bits, the lowest first, for as long as it lives. Its place stays in registers.
class ColumnWriter::Bits {
 public:
  Bits(ColumnWriter& writer, size_t values) : writer_(writer) {
    // Two runs of integers, each of at most 128 bits a value, and their heads.
    const size_t most_bytes = writer.bits_ / 8 + 32 * values + 128;
    if (writer.bytes_.size() < most_bytes) writer.bytes_.resize(2 * most_bytes);
    place_ = {writer.bytes_.data() + writer.bits_ / 8, 0, static_cast<int>(writer.bits_ % 8)};
    place_.waiting = LowBitsOf(static_cast<uint8_t>(*place_.byte), place_.count);
  }
  Bits(const Bits&) = delete;
  Bits& operator=(const Bits&) = delete;
  ~Bits() {
    const auto bytes = static_cast<size_t>(place_.byte - writer_.bytes_.data());
    writer_.bits_ = 8 * bytes + static_cast<size_t>(place_.count);
  }

  void Put(uint64_t bits, int count) { place_.PutMany(bits, count); }
  void PutWord(uint64_t word) {
    Put(static_cast<uint64_t>(WidthOf(word)), 7);
    Put(word, WidthOf(word));
  }

  // Each as zeros that tell its width past `order`, a one, and its bits without that leading one.
  void PutCodes(std::span<const uint64_t> words, int order) {
    Place place = place_;
    for (const uint64_t word : words) {
      const int zeros = WidthOf(word >> order);
      const int kept = order + zeros - (zeros > 0 ? 1 : 0);
      if (zeros + 1 + kept <= kMostBitsAtOnce) {
        place.Put((LowBitsOf(word, kept) << 1 | 1) << zeros, zeros + 1 + kept);
      } else {
        place.PutMany(0, zeros);
        place.PutMany(LowBitsOf(word, kept) << 1 | 1, kept + 1);
      }
    }
    place_ = place;
  }

 private:
  struct Place {
    void Put(uint64_t bits, int more) {
      waiting |= bits << count;
      count += more;
      std::memcpy(byte, &waiting, sizeof(waiting));
      byte += count >> 3;
      waiting >>= count & ~7;
      count &= 7;
    }
    void PutMany(uint64_t bits, int more) {
      if (more > 32) Put(LowBitsOf(bits, 32), 32);
      more > 32 ? Put(bits >> 32, more - 32) : Put(bits, more);
    }

    char* byte = nullptr;
    uint64_t waiting = 0;
    int count = 0;  // Of the bits that wait. Under eight.
  };

  ColumnWriter& writer_;
  Place place_;
};

void ColumnWriter::PutIntegers(std::span<const uint64_t> column, Bits& out) {
  const Predictor predictor = BestPredictor(column);
  out.Put(predictor, 2);
  out.PutWord(ZigZag(column[0]));
  if (predictor == kConstantColumn) return;

  residuals_.resize(column.size() - 1);
  const std::span<uint64_t> residuals = residuals_;
  const uint64_t keeps_value = predictor == kPredictZero ? 0 : ~uint64_t{0};
  const uint64_t keeps_step = predictor == kPredictLine ? ~uint64_t{0} : 0;
  uint64_t last = column[0];
  uint64_t step = 0;
  const uint64_t* next = &column[1];
  for (uint64_t& residual : residuals) {
    const uint64_t word = *next++;
    residual = word - (last & keeps_value) - (step & keeps_step);
    step = word - last;
    last = word;
  }
  out.PutWord(DivideOut(residuals) - 1);

  std::array<size_t, 65> of_width{};
  for (uint64_t& residual : residuals) {
    residual = ZigZag(residual);
    ++of_width[std::bit_width(residual)];
  }
  // One more costs a bit for each residual that fits already, and saves one for each that is at
  // least two bits too wide.
  size_t order = 0;
  for (size_t fit = of_width[0]; order < 63 && 2 * fit + of_width[order + 1] < residuals.size();) {
    fit += of_width[++order];
  }
  out.Put(order, 6);
  out.PutCodes(residuals, static_cast<int>(order));
}

bool ColumnWriter::PutDecimals(std::span<const uint64_t> column, size_t unit, int digits,
                               Bits& out) {
  corrections_.resize(column.size());
  DecimalScale scale(unit, digits);
  for (size_t i = 0; i < column.size();) {
    if (const std::optional<ScaledReal> fit = scale.Fit(column[i])) {
      integers_[i] = fit->scaled;
      corrections_[i++] = fit->correction;
      continue;
    }
    const std::optional<DecimalFit> finer = FitDecimal(column[i], unit);
    if (!finer || finer->digits <= digits) return false;
    digits = finer->digits;
    scale = DecimalScale(unit, digits);
    i = 0;
  }
  out.Put(kDecimalForm, 2);
  out.Put(unit, 3);
  out.Put(static_cast<uint64_t>(digits), 5);
  out.Put(SkipTrailingZeros(integers_), 4);
  for (size_t i = 0; i < column.size(); ++i) {
    if ((column[i] & kSignBit) == 0) continue;
    if (integers_[i] == 0) corrections_[i] += kSignBit;  // Only this can make -0.0.
    integers_[i] = 0 - integers_[i];
  }
  PutIntegers(integers_, out);
  PutIntegers(corrections_, out);
  return true;
}

void ColumnWriter::PutBinaries(std::span<const uint64_t> column, Bits& out) {
  uint64_t any = kSignBit;
  for (const uint64_t bits : column) any |= bits;
  const int shift = std::countr_zero(any);
  // Counting from just under the smallest magnitude keeps a change of sign a short step.
  uint64_t base = kSignBit - 1;
  for (const uint64_t bits : column) base = std::min(base, ((bits & ~kSignBit) >> shift) - 1);
  for (size_t i = 0; i < column.size(); ++i) {
    const uint64_t magnitude = (column[i] & ~kSignBit) >> shift;
    integers_[i] = (magnitude == 0 ? 0 : magnitude - base) ^ SignMaskOf(column[i]);
  }
  out.Put(kBinaryForm, 2);
  out.Put(static_cast<uint64_t>(shift), 6);
  out.PutWord(base);
  PutIntegers(integers_, out);
}

void ColumnWriter::AddIntegers(std::span<const uint64_t> column) {
  Bits out(*this, column.size());
  out.Put(kIntegerForm, 2);
  PutIntegers(column, out);
}

void ColumnWriter::AddReals(std::span<const uint64_t> column) {
  Bits out(*this, column.size());
  integers_.resize(column.size());
  const std::optional<DecimalFit> guess = GuessDecimals(column);
  // A float has 24 bits, which may be fewer than its decimal digits need.
  const auto is_float = [](uint64_t bits) { return LowBitsOf(bits, 29) == 0; };
  const bool is_decimal =
      guess && (guess->scaled >> 24 == 0 || !std::ranges::all_of(column, is_float));
  if (!is_decimal || !PutDecimals(column, guess->unit, guess->digits, out))
    PutBinaries(column, out);
}

void ColumnReader::Start(std::string_view bytes) {
  bytes_.assign(bytes).append(sizeof(uint64_t), '\0');
  end_bit_ = 8 * bytes.size();
  bit_ = 0;
}

// At least 57 bits. Past the end they are zeros.
uint64_t ColumnReader::Peek() const {
  uint64_t word = 0;
  std::memcpy(&word, bytes_.data() + std::min(bit_, end_bit_) / 8, sizeof(word));
  return word >> (bit_ % 8);
}

uint64_t ColumnReader::TakeBits(int count) {
  uint64_t bits = 0;
  for (int done = 0; done < count; done += 32) {
    const int some = std::min(count - done, 32);
    bits |= LowBitsOf(Peek(), some) << done;
    bit_ += static_cast<size_t>(some);
  }
  return bits;
}

uint64_t ColumnReader::TakeWord() { return TakeBits(std::min(static_cast<int>(TakeBits(7)), 64)); }

bool ColumnReader::TakeIntegers(std::span<uint64_t> column) {
  const uint64_t predictor = TakeBits(2);
  uint64_t last = UnZigZag(TakeWord());
  if (predictor == kConstantColumn) {
    std::ranges::fill(column, last);
    return bit_ <= end_bit_;
  }
  column[0] = last;
  const uint64_t divisor = TakeWord() + 1;
  const auto order = static_cast<int>(TakeBits(6));
  const uint64_t keeps_value = predictor == kPredictZero ? 0 : ~uint64_t{0};
  const uint64_t keeps_step = predictor == kPredictLine ? ~uint64_t{0} : 0;
  uint64_t step = 0;
  for (uint64_t& word : column.subspan(1)) {
    const uint64_t ahead = Peek();
    int zeros = std::countr_zero(ahead);
    uint64_t code = 0;
    if (2 * zeros + order < kMostBitsAtOnce) {
      const int kept = order + zeros - (zeros > 0 ? 1 : 0);
      code = LowBitsOf(ahead >> (zeros + 1), kept) | uint64_t{zeros > 0} << kept;
      bit_ += static_cast<size_t>(zeros + 1 + kept);
    } else {
      zeros = std::min(zeros, kMostBitsAtOnce);
      bit_ += static_cast<size_t>(zeros);
      while (zeros <= 64 && TakeBits(1) == 0) ++zeros;
      if (order + zeros > 64) return false;
      const int kept = order + zeros - (zeros > 0 ? 1 : 0);
      code = TakeBits(kept) | uint64_t{zeros > 0} << kept;
    }
    const uint64_t value = UnZigZag(code) * divisor + (last & keeps_value) + (step & keeps_step);
    step = value - last;
    word = last = value;
  }
  return bit_ <= end_bit_;
}

bool ColumnReader::TakeDecimals(std::span<uint64_t> column) {
  const double unit = kColumnUnits[TakeBits(3)];
  const uint64_t digits = TakeBits(5);
  const uint64_t precision = TakeBits(4);
  corrections_.resize(column.size());
  if (digits > kMostDecimals || !TakeIntegers(column) || !TakeIntegers(corrections_)) return false;
  const double power = kRealTens[digits];
  const uint64_t* correction = corrections_.data();
  for (uint64_t& word : column) {
    uint64_t magnitude = MagnitudeOf(word);
    if (precision > 0 && magnitude >= kWholeTens[precision]) {
      const uint64_t decade = 9 * kWholeTens[precision - 1];
      const uint64_t excess = (magnitude - kWholeTens[precision - 1]) / decade;
      if (precision + excess >= kWholeTens.size()) return false;
      magnitude = (magnitude - excess * decade) * kWholeTens[excess];
    }
    word = (BitsOfDecimal(magnitude, power, unit) | (word & kSignBit)) + *correction++;
  }
  return true;
}

bool ColumnReader::Take(std::span<uint64_t> column) {
  const uint64_t form = TakeBits(2);
  if (form == kIntegerForm) return TakeIntegers(column);
  if (form == kDecimalForm) return TakeDecimals(column);
  const uint64_t shift = TakeBits(6);
  const uint64_t base = TakeWord();
  if (form != kBinaryForm || !TakeIntegers(column)) return false;
  for (uint64_t& word : column) {
    const uint64_t magnitude = word ^ SignMaskOf(word);
    word = (magnitude == 0 ? 0 : (magnitude + base) << shift) | (word & kSignBit);
  }
  return true;
}

}  // namespace afield
