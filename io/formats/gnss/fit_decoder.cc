// Numbers of messages and fields, and their scales, are those of the FIT SDK's profile.
#include "io/formats/gnss/fit_decoder.h"

#include <array>
#include <limits>
#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/formats/aligned_reader.h"
#include "io/formats/measurements.h"

namespace afield {
namespace {

constexpr size_t kFitHeadSize = 12;
constexpr uint16_t kFitRecordMessage = 20;
constexpr uint16_t kFitClocksMessage = 162;
constexpr uint8_t kFitTimeField = 253;
constexpr Time kFitEpoch = Time{} + Seconds(631'065'600);  // 31 December 1989.
// A smaller time counts from when the device was switched on.
constexpr uint32_t kFirstFitDate = 0x1000'0000;

struct FitField {
  uint8_t number = 0;
  size_t offset = 0;
  size_t size = 0;
};

// What the data messages of one local type hold.
struct FitLayout {
  // Nothing if the field is absent, has another size, or holds its type's mark for "invalid".
  template <typename T>
  std::optional<T> Read(std::string_view data, uint8_t number) const {
    for (const FitField& field : fields) {
      if (field.number != number || field.size != sizeof(T)) continue;
      const T value = AlignedReader(data.substr(field.offset), order).Read<T>();
      if (value != std::numeric_limits<T>::max()) return value;
    }
    return std::nullopt;
  }
  // From a field of 32 bits, or else the older one of 16.
  std::optional<double> Enhanced(std::string_view data, uint8_t wide, uint8_t narrow) const {
    if (const std::optional<uint32_t> value = Read<uint32_t>(data, wide)) return value;
    return Read<uint16_t>(data, narrow);
  }

  std::endian order = std::endian::little;
  uint16_t message = 0;
  std::vector<FitField> fields{};
  size_t size = 0;
};

class FitDecoder final : public Decoder {
 public:
  explicit FitDecoder(std::string origin)
      : Decoder({.origin = std::move(origin),
                 .place_name = "byte",
                 .format = "fit",
                 .description = "FIT activity",
                 .timescale = Timescale::kUtc,
                 .channels = {Channel{}}}) {}

  absl::Status Feed(std::string_view bytes, Readings& out) override {
    if (stopped_) return absl::OkStatus();
    pending_ += bytes;
    std::string_view rest = pending_;
    while (!rest.empty()) {
      AFIELD_ASSIGN_OR_RETURN(const size_t size, TakeNext(rest, out));
      if (size == 0) break;
      for (const char c : rest.substr(0, size)) AddToCrc(static_cast<uint8_t>(c));
      rest.remove_prefix(size);
      byte_ += static_cast<int64_t>(size);
    }
    pending_.erase(0, pending_.size() - rest.size());
    return absl::OkStatus();
  }

  absl::Status Finish(Readings& /*out*/) override {
    // A device that loses power may close its file within a message. A longer rest is damage.
    if (data_end_ && *data_end_ <= byte_ + std::ssize(pending_) && pending_.size() > 255) {
      return Damage("a message runs past its end");
    }
    if (data_end_) {
      report_.warnings.push_back(
          Cat(report_.Where(byte_), ": the file is cut short. The points before here are used."));
    }
    if (fixes_ == 0) {
      report_.why_empty = "it has no valid fix. Export an activity that was recorded with GPS on.";
    }
    return absl::OkStatus();
  }

 private:
  // Each Take returns the bytes that it used, or zero if it needs more.
  absl::StatusOr<size_t> TakeNext(std::string_view bytes, Readings& out) {
    if (!data_end_) return TakeHead(bytes);
    if (byte_ >= *data_end_) return TakeCrc(bytes);
    const auto head = static_cast<uint8_t>(bytes[0]);
    if ((head & 0xC0) == 0x40) return TakeDefinition(head, bytes);
    const bool has_time = (head & 0x80) != 0;
    const std::optional<FitLayout>& layout = layouts_[has_time ? head / 32U % 4 : head % 16U];
    if (!layout) return Damage("a message has no definition");
    if (bytes.size() <= layout->size) return 0;
    const std::string_view data = bytes.substr(1, layout->size);
    if (has_time && seconds_) *seconds_ += (head - *seconds_) % 32;
    if (const auto seconds = layout->Read<uint32_t>(data, kFitTimeField)) seconds_ = seconds;
    if (layout->message == kFitRecordMessage) AddRecord(*layout, data, out);
    // A camera counts from when it was switched on, and says once when that was.
    if (layout->message == kFitClocksMessage && seconds_ >= kFirstFitDate) {
      if (const auto running_s = layout->Read<uint32_t>(data, 1)) {
        switched_on_ = kFitEpoch + Seconds(*seconds_) - Seconds(*running_s);
        if (fixes_ == 0) clock_start_ = *switched_on_;
      }
    }
    return 1 + layout->size;
  }

  absl::StatusOr<size_t> TakeHead(std::string_view bytes) {
    const size_t size = std::max<size_t>(static_cast<uint8_t>(bytes[0]), kFitHeadSize);
    if (bytes.size() < size) return 0;
    if (!BeginsAsFit(bytes)) {
      if (byte_ == 0) return BadInput(report_.origin, ": it does not begin as a FIT file does.");
      report_.warnings.push_back(Cat(report_.Where(byte_), ": what follows the end is ignored."));
      stopped_ = true;
      return 0;
    }
    // A device fills the length in when the activity is saved.
    const auto length = AlignedReader(bytes.substr(4), std::endian::little).Read<uint32_t>();
    data_end_ = length == 0 ? INT64_MAX : byte_ + static_cast<int64_t>(size) + length;
    layouts_ = {};
    crc_ = 0;
    return size;
  }

  absl::StatusOr<size_t> TakeCrc(std::string_view bytes) {
    if (bytes.size() < 2) return 0;
    const auto stated = AlignedReader(bytes, std::endian::little).Read<uint16_t>();
    if (stated != 0 && stated != crc_) return Damage("its CRC is wrong");
    data_end_.reset();
    return 2;
  }

  size_t TakeDefinition(uint8_t head, std::string_view bytes) {
    const auto at = [bytes](size_t i) -> size_t {
      return i < bytes.size() ? static_cast<uint8_t>(bytes[i]) : 0;
    };
    const size_t own_end = 6 + 3 * at(5);
    const bool has_developer_fields = (head & 0x20) != 0;
    const size_t end = has_developer_fields ? own_end + 1 + 3 * at(own_end) : own_end;
    if (bytes.size() < end) return 0;
    FitLayout layout{.order = at(2) == 0 ? std::endian::little : std::endian::big};
    layout.message = AlignedReader(bytes.substr(3), layout.order).Read<uint16_t>();
    for (size_t i = 6; i < own_end; i += 3) {
      layout.fields.push_back({static_cast<uint8_t>(at(i)), layout.size, at(i + 1)});
      layout.size += at(i + 1);
    }
    for (size_t i = own_end + 1; i < end; i += 3) layout.size += at(i + 1);
    layouts_[head % 16U] = std::move(layout);
    return end;
  }

  void AddRecord(const FitLayout& layout, std::string_view data, Readings& out) {
    const auto degrees = [&](uint8_t field) {
      const std::optional<int32_t> semicircles = layout.Read<int32_t>(data, field);
      return semicircles ? *semicircles * (180 / 0x1p31) : std::numeric_limits<double>::quiet_NaN();
    };
    GnssFix reported{.lat_deg = degrees(0), .lon_deg = degrees(1)};
    if (const auto height = layout.Enhanced(data, 78, 2)) reported.height_m = (*height - 2500) / 5;
    if (const auto speed = layout.Enhanced(data, 73, 6)) reported.speed_mps = *speed / 1000;
    std::optional<Time> time;
    if (seconds_) {
      const bool is_date = *seconds_ >= kFirstFitDate;
      time = (is_date ? kFitEpoch : clock_start_) + Seconds(*seconds_);
      const std::optional<Time> epoch = is_date ? kFitEpoch : switched_on_;
      if (epoch) reported.utc_ns = (*epoch + Seconds(*seconds_)).ns;
    }
    const std::optional<GnssFix> fix = CheckedFix(reported);
    if (!fix) return report_.Skip(byte_, "the position is not on Earth");
    fixes_ += fix->kind == FixKind::kNone ? 0 : 1;
    out.push_back({.time = time, .payload = *fix, .place = byte_});
  }

  // CRC-16/ARC.
  void AddToCrc(uint8_t byte) {
    crc_ ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc_ = crc_ >> 1 ^ (crc_ & 1) * 0xA001;
  }

  absl::Status Damage(std::string_view cause) const {
    return BadInput(report_.Where(byte_), ": the file is damaged: ", cause,
                    ". Copy it again, or save what is left with `gpsbabel -i "
                    "garmin_fit,recoverymode -f FILE -o gpx -F out.gpx`.");
  }

  std::string pending_;
  int64_t byte_ = 0;                 // Of the first that is pending.
  std::optional<int64_t> data_end_;  // Of the open file.
  std::array<std::optional<FitLayout>, 16> layouts_;
  std::optional<uint32_t> seconds_;  // The newest time of any message.
  std::optional<Time> switched_on_;
  Time clock_start_;  // The same, unless a fix came first: times must not leap.
  unsigned crc_ = 0;
  int64_t fixes_ = 0;
  bool stopped_ = false;
};

}  // namespace

bool BeginsAsFit(std::string_view bytes) {
  return bytes.size() >= kFitHeadSize && bytes.substr(8, 4) == ".FIT" && bytes[0] < ' ';
}

std::unique_ptr<Decoder> MakeFitDecoder(std::string origin) {
  return std::make_unique<FitDecoder>(std::move(origin));
}

}  // namespace afield
