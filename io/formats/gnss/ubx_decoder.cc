// Offsets and scales are those of u-blox's interface descriptions, from u-blox 5 to F9.
#include "io/formats/gnss/ubx_decoder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "afield/text.h"
#include "io/formats/aligned_reader.h"
#include "io/formats/calendar.h"
#include "io/formats/gnss/earth_centred.h"
#include "io/formats/measurements.h"

namespace afield {
namespace {

constexpr std::string_view kUbxSync = "\xB5\x62";
constexpr size_t kUbxHeadSize = 6;
// The longest that a receiver sends, with raw measurements of 255 signals, has 8,176 bytes.
constexpr size_t kLongestUbxPayload = 8192;
constexpr uint8_t kUbxNavClass = 1;
constexpr uint8_t kUbxRawClass = 2;

enum UbxNavMessage : uint8_t {
  kNavPosEcef = 0x01,
  kNavPosLlh = 0x02,
  kNavStatus = 0x03,
  kNavDop = 0x04,
  kNavSol = 0x06,
  kNavPvt = 0x07,
  kNavVelEcef = 0x11,
  kNavVelNed = 0x12,
  kNavHpPosEcef = 0x13,
  kNavHpPosLlh = 0x14,
  kNavTimeGps = 0x20,
  kNavTimeUtc = 0x21,
};

constexpr std::pair<UbxNavMessage, size_t> kLeastNavSizes[] = {
    {kNavPosEcef, 20},   {kNavPosLlh, 28},   {kNavStatus, 16},  {kNavDop, 18},
    {kNavSol, 52},       {kNavPvt, 84},      {kNavVelEcef, 20}, {kNavVelNed, 36},
    {kNavHpPosEcef, 28}, {kNavHpPosLlh, 36}, {kNavTimeGps, 16}, {kNavTimeUtc, 20}};

struct UbxBytes {
  template <typename T>
  T At(size_t offset) const {
    return AlignedReader(bytes.substr(std::min(offset, bytes.size())), std::endian::little)
        .Read<T>();
  }
  uint8_t U1(size_t offset) const { return At<uint8_t>(offset); }
  double I1(size_t offset) const { return At<int8_t>(offset); }
  double U4(size_t offset) const { return At<uint32_t>(offset); }
  double I4(size_t offset) const { return At<int32_t>(offset); }
  Vec3 Triple(size_t offset) const { return {I4(offset), I4(offset + 4), I4(offset + 8)}; }

  std::string_view bytes;
};

// Of the message that the bytes begin with. More than they have, if its head is not whole.
size_t UbxMessageSize(std::string_view bytes) {
  return kUbxHeadSize + UbxBytes{bytes}.At<uint16_t>(4) + 2;
}

bool HasUbxChecksum(std::string_view message) {
  unsigned a = 0;
  unsigned b = 0;
  for (const char c : message.substr(2, message.size() - 4)) b += a += static_cast<uint8_t>(c);
  return UbxBytes{message}.At<uint16_t>(message.size() - 2) == ((a & 255) | (b & 255) << 8);
}

FixKind KindOfUbxFix(uint8_t type, bool is_ok, bool is_corrected, unsigned carrier) {
  if (!is_ok || type == 0 || type > 5) return FixKind::kNone;
  if (type == 1) return FixKind::kDeadReckoning;
  if (carrier == 1 || carrier == 2) return carrier == 1 ? FixKind::kRtkFloat : FixKind::kRtkFixed;
  return is_corrected ? FixKind::kDifferential : FixKind::kAutonomous;
}

class UbxDecoder final : public Decoder {
 public:
  explicit UbxDecoder(std::string origin)
      : Decoder({.origin = std::move(origin),
                 .place_name = "byte",
                 .format = "ubx",
                 .description = "UBX log",
                 .timescale = Timescale::kUtc,
                 .channels = {Channel{}}}) {}

  absl::Status Feed(std::string_view bytes, Readings& out) override {
    pending_ += bytes;
    Frame(false, out);
    return absl::OkStatus();
  }

  absl::Status Finish(Readings& out) override {
    Frame(true, out);
    Close(out);
    if (positions_ > 0) return absl::OkStatus();
    report_.why_empty =
        has_raw_ ? "it has raw measurements, but no position. Solve them with RTKLIB: "
                   "`convbin -r ubx -o a.obs -n a.nav FILE`, then `rnx2rtkp -p 0 -o a.pos a.obs "
                   "a.nav`."
                 : "it has no position. Switch UBX-NAV-PVT on in the receiver.";
    return absl::OkStatus();
  }

 private:
  // Of an epoch's positions, the finest is used.
  enum class Fineness : uint8_t { kNone, kEcef, kDegrees, kFineEcef, kFineDegrees };

  struct Epoch {
    uint32_t week_ms = 0;
    int64_t byte = 0;
    GnssFix fix{};
    Fineness fineness = Fineness::kNone;
    std::optional<FixKind> kind{};
    std::optional<Vec3> ecef_mps{};
    bool has_pvt = false;  // Which says more of the kind than the others.
  };

  void Frame(bool at_end, Readings& out) {
    size_t at = 0;
    for (size_t sync = 0; (sync = pending_.find(kUbxSync, at)) != std::string::npos;) {
      const std::string_view rest = std::string_view(pending_).substr(sync);
      const size_t size = UbxMessageSize(rest);
      const bool may_fit = size <= kUbxHeadSize + kLongestUbxPayload + 2;
      if (may_fit && size > rest.size() && !at_end) return Drop(sync);
      const int64_t byte = byte_ + static_cast<int64_t>(sync);
      const uint8_t group = UbxBytes{rest}.U1(2);
      const bool is_sound = may_fit && size <= rest.size() && HasUbxChecksum(rest.substr(0, size));
      if (group == kUbxNavClass && is_sound) {
        OnNav(UbxBytes{rest}.U1(3), {rest.substr(kUbxHeadSize, size - kUbxHeadSize - 2)}, byte,
              out);
      } else if (group == kUbxNavClass) {
        report_.Skip(byte, "the message is cut short, or has a wrong checksum");
      }
      has_raw_ = has_raw_ || (is_sound && group == kUbxRawClass);
      at = sync + (is_sound ? size : kUbxSync.size());
    }
    Drop(std::max(at, pending_.size() - (pending_.ends_with(kUbxSync[0]) ? 1 : 0)));
  }

  void Drop(size_t count) {
    pending_.erase(0, count);
    byte_ += static_cast<int64_t>(count);
  }

  void OnNav(uint8_t id, const UbxBytes& in, int64_t byte, Readings& out) {
    if (std::ranges::none_of(kLeastNavSizes, [&](const auto& known) {
          return known.first == id && known.second <= in.bytes.size();
        })) {
      return;
    }
    const auto week_ms = in.At<uint32_t>(id == kNavHpPosEcef || id == kNavHpPosLlh ? 4 : 0);
    if (epoch_ && epoch_->week_ms != week_ms) Close(out);
    if (!epoch_) epoch_ = Epoch{.week_ms = week_ms, .byte = byte};
    ReadPosition(id, in, *epoch_);
    ReadKind(id, in, *epoch_);
    ReadMotion(id, in, *epoch_);
    ReadTime(id, in, *epoch_);
  }

  static void ReadPosition(uint8_t id, const UbxBytes& in, Epoch& epoch) {
    const auto take = [&epoch](Fineness fineness, const Geodetic& place, double horizontal_m,
                               double vertical_m) {
      if (fineness < epoch.fineness) return;
      epoch.fineness = fineness;
      epoch.fix.lat_deg = place.lat_deg;
      epoch.fix.lon_deg = place.lon_deg;
      epoch.fix.height_m = place.height_m;
      epoch.fix.horizontal_sigma_m = horizontal_m;
      epoch.fix.vertical_sigma_m = vertical_m;
    };
    // An accuracy in space is shared among three axes. With no fix, the place is the centre.
    const auto take_ecef = [&take](Fineness fineness, Vec3 ecef_m, double accuracy_m) {
      const double sigma_m = accuracy_m / std::sqrt(3.0);
      take(fineness, Length(ecef_m) < 6e6 ? Geodetic{} : GeodeticOfEcef(ecef_m), sigma_m, sigma_m);
    };
    if (id == kNavPvt || id == kNavPosLlh) {
      const size_t at = id == kNavPvt ? 24 : 4;
      take(Fineness::kDegrees, {in.I4(at + 4) / 1e7, in.I4(at) / 1e7, in.I4(at + 8) / 1e3},
           in.U4(at + 16) / 1e3, in.U4(at + 20) / 1e3);
    } else if (id == kNavSol || id == kNavPosEcef) {
      const size_t at = id == kNavSol ? 12 : 4;
      take_ecef(Fineness::kEcef, in.Triple(at) / 100, in.U4(at + 12) / 100);
    } else if (id == kNavHpPosLlh && (in.U1(3) & 1) == 0) {
      take(Fineness::kFineDegrees,
           {(in.I4(12) * 100 + in.I1(25)) / 1e9, (in.I4(8) * 100 + in.I1(24)) / 1e9,
            (in.I4(16) * 10 + in.I1(26)) / 1e4},
           in.U4(28) / 1e4, in.U4(32) / 1e4);
    } else if (id == kNavHpPosEcef && (in.U1(23) & 1) == 0) {
      const Vec3 rest{in.I1(20), in.I1(21), in.I1(22)};
      take_ecef(Fineness::kFineEcef, (in.Triple(8) * 100 + rest) / 1e4, in.U4(24) / 1e4);
    }
  }

  static void ReadKind(uint8_t id, const UbxBytes& in, Epoch& epoch) {
    if (id == kNavDop && in.At<uint16_t>(12) > 0) epoch.fix.hdop = in.At<uint16_t>(12) / 100.0;
    if (id == kNavPvt || id == kNavSol) epoch.fix.satellites = in.U1(id == kNavPvt ? 23 : 47);
    if (id == kNavPvt) {
      const unsigned flags = in.U1(21);
      const bool is_ok = (flags & 1) != 0 && (in.U1(78) & 1) == 0;
      epoch.kind = KindOfUbxFix(in.U1(20), is_ok, (flags & 2) != 0, flags >> 6);
      epoch.has_pvt = true;
    } else if ((id == kNavStatus && !epoch.has_pvt) || (id == kNavSol && !epoch.kind)) {
      const size_t at = id == kNavSol ? 10 : 4;
      const unsigned flags = in.U1(at + 1);
      const unsigned carrier = id == kNavStatus && (in.U1(6) & 2) != 0 ? in.U1(7) / 64U : 0;
      epoch.kind = KindOfUbxFix(in.U1(at), (flags & 1) != 0, (flags & 2) != 0, carrier);
    }
  }

  static void ReadMotion(uint8_t id, const UbxBytes& in, Epoch& epoch) {
    if (id == kNavSol || id == kNavVelEcef)
      epoch.ecef_mps = in.Triple(id == kNavSol ? 28 : 4) / 100;
    if (id == kNavPvt || (id == kNavVelNed && !epoch.has_pvt)) {
      epoch.fix.speed_mps = id == kNavPvt ? in.I4(60) / 1e3 : in.U4(20) / 100;
      epoch.fix.course_rad = Radians(in.I4(id == kNavPvt ? 64 : 24) / 1e5);
    }
  }

  static void ReadTime(uint8_t id, const UbxBytes& in, Epoch& epoch) {
    std::optional<Time> utc;
    if ((id == kNavPvt && (in.U1(11) & 3) == 3) || (id == kNavTimeUtc && (in.U1(19) & 4) != 0)) {
      const size_t at = id == kNavPvt ? 4 : 12;
      const int seconds = (in.U1(at + 4) * 60 + in.U1(at + 5)) * 60 + in.U1(at + 6);
      // To the millisecond, as the time of the week is.
      const Duration fraction = Milliseconds(std::round(in.I4(id == kNavPvt ? 16 : 8) / 1e6));
      utc = MidnightOf(in.At<uint16_t>(at), in.U1(at + 2), in.U1(at + 3));
      if (utc) utc = *utc + Seconds(seconds) + fraction;
    } else if (!epoch.fix.utc_ns && ((id == kNavSol && (in.U1(11) & 12) == 12) ||
                                     (id == kNavTimeGps && (in.U1(11) & 3) == 3))) {
      const int week = std::min<int>(in.At<uint16_t>(8), kLastGpsWeek);
      utc = UtcFromGps(kFirstGpsWeek + Duration{kGpsWeek.ns * week} + Milliseconds(epoch.week_ms));
    }
    if (utc) epoch.fix.utc_ns = utc->ns;
  }

  void Close(Readings& out) {
    if (!epoch_) return;
    Epoch epoch = *std::exchange(epoch_, std::nullopt);
    if (epoch.kind) kind_ = epoch.kind;
    if (epoch.fineness == Fineness::kNone) return;
    ++positions_;
    // A receiver that sends no status shows that it has no fix by an accuracy of kilometres.
    const bool is_vague = epoch.fix.horizontal_sigma_m.value_or(0) > 1000;
    epoch.fix.kind = kind_.value_or(is_vague ? FixKind::kNone : FixKind::kAutonomous);
    if (epoch.ecef_mps && !epoch.fix.speed_mps) {
      const Vec3 mps = EastNorthUp(*epoch.ecef_mps, {epoch.fix.lat_deg, epoch.fix.lon_deg});
      epoch.fix.speed_mps = Length(Horizontal(mps));
      epoch.fix.course_rad = CourseOf(mps);
    }
    const std::optional<GnssFix> fix = CheckedFix(epoch.fix);
    if (!fix) return report_.Skip(epoch.byte, "the position is not on Earth");
    out.push_back({.payload = *fix, .place = epoch.byte});
    if (fix->kind != FixKind::kNone) out.back().time = Stamp(epoch);
  }

  // The date, if the first fix had one. Otherwise the time of the week runs on.
  Time Stamp(const Epoch& epoch) {
    if (!time_) is_dated_ = epoch.fix.utc_ns.has_value();
    Duration step =
        Milliseconds(epoch.week_ms) - Milliseconds(std::exchange(week_ms_, epoch.week_ms));
    if (step.ns < -kGpsWeek.ns / 2) step = step + kGpsWeek;
    time_ = is_dated_ && epoch.fix.utc_ns ? Time{*epoch.fix.utc_ns} : time_.value_or(Time{}) + step;
    return *time_;
  }

  std::string pending_;
  int64_t byte_ = 0;  // Of the first that is pending.
  std::optional<Epoch> epoch_;
  std::optional<FixKind> kind_;  // The newest, since a status may come less often than a position.
  std::optional<Time> time_;     // Of the last fix.
  uint32_t week_ms_ = 0;         // The same.
  bool is_dated_ = false;
  bool has_raw_ = false;
  int64_t positions_ = 0;
};

}  // namespace

bool HasUbxMessage(std::string_view bytes) {
  for (size_t at = 0; (at = bytes.find(kUbxSync, at)) != std::string_view::npos; ++at) {
    const std::string_view rest = bytes.substr(at);
    const size_t size = UbxMessageSize(rest);
    if (size <= std::min(rest.size(), kLongestUbxPayload) && HasUbxChecksum(rest.substr(0, size))) {
      return true;
    }
  }
  return false;
}

std::unique_ptr<Decoder> MakeUbxDecoder(std::string origin) {
  return std::make_unique<UbxDecoder>(std::move(origin));
}

}  // namespace afield
