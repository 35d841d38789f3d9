#include "io/formats/gnss/nmea_decoder.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <utility>
#include <vector>

#include "afield/text.h"
#include "io/formats/calendar.h"
#include "io/formats/gnss/nmea_clock.h"
#include "io/formats/gnss/nmea_sentence.h"
#include "io/formats/measurements.h"

namespace afield {
namespace {

constexpr double kKnotMps = 1852.0 / 3600;
constexpr size_t kMostHeadingsInEpoch = 1000;

// Some receivers round one epoch's time differently in each sentence.
bool IsSameEpoch(std::optional<Duration> a, std::optional<Duration> b) {
  return a && b && std::abs((*a - *b).ns) < Milliseconds(10).ns;
}

FixKind KindOfQuality(int quality) {
  switch (quality) {
    case 0:
      return FixKind::kNone;
    case 2:
    case 9:
      return FixKind::kDifferential;
    case 4:
      return FixKind::kRtkFixed;
    case 5:
      return FixKind::kRtkFloat;
    case 6:
      return FixKind::kDeadReckoning;
    case 8:
      return FixKind::kSimulated;
    default:
      return FixKind::kAutonomous;
  }
}

FixKind KindOfMode(char mode) {
  // Each letter is at the index of the GGA quality that means the same.
  const size_t quality = std::string_view("NADPRFEMS").find(mode);
  return quality == std::string_view::npos ? FixKind::kAutonomous
                                           : KindOfQuality(static_cast<int>(quality));
}

std::optional<double> Positive(std::optional<double> value) {
  return value > 0 ? value : std::nullopt;
}

// The sentences that give a position, by how much they say of its kind.
enum PositionSentence : unsigned { kGll = 1, kRmc = 2, kGga = 4 };

struct ErrorEstimate {
  std::optional<Duration> time_of_day{};
  std::optional<double> horizontal_m{};
  std::optional<double> vertical_m{};
};

struct NmeaEpoch {
  std::optional<Duration> time_of_day{};
  int64_t line = 0;
  GnssFix fix{};
  // Sets of PositionSentence. A receiver may send a kind twice, for two constellations.
  unsigned valid = 0;
  unsigned invalid = 0;
  size_t position_digits = 0;
  std::optional<Time> midnight{};
  std::vector<double> headings{};  // In degrees.

  bool has_fix() const { return valid != 0 && (invalid & ~valid) == 0; }
};

// Sets of the kinds of sentence that like epochs have had.
struct SentenceHabit {
  void Learn(unsigned kinds) { usual = kinds & std::exchange(latest, kinds); }

  unsigned latest = ~0U;
  unsigned usual = 0;  // In both of the last two.
};

class NmeaDecoder final : public Decoder {
 public:
  NmeaDecoder(std::string origin, const NmeaOptions& options)
      : Decoder({.origin = std::move(origin),
                 .format = "nmea",
                 .description = "NMEA log",
                 .timescale = Timescale::kUtc,
                 .channels = {Channel{}}}),
        require_checksum_(options.require_checksum),
        prompt_(options.prompt),
        clock_(options.start_utc) {}

  absl::Status Feed(std::string_view bytes, Readings& out) override {
    while (const std::optional<NmeaFrame> frame = framer_.Next(bytes)) {
      line_ = frame->line;
      if (IsSound(*frame)) Dispatch(*frame, out);
    }
    return absl::OkStatus();
  }

  absl::Status Flush(Readings& out) override {
    CloseEpoch(out);
    return absl::OkStatus();
  }

  absl::Status Finish(Readings& out) override {
    Feed("\n", out).IgnoreError();
    CloseEpoch(out);
    if (fixes_ == 0) report_.why_empty = WhyNoFix();
    if (void_epochs_ > 0) report_.description += Cat(" (", void_epochs_, " epochs with no fix)");
    return absl::OkStatus();
  }

 private:
  bool IsSound(const NmeaFrame& frame) {
    using Check = NmeaFrame::Check;
    if (frame.check == Check::kGood) return true;
    if (frame.check == Check::kMissing && !require_checksum_) return true;
    if (frame.type().empty()) return false;  // Makers frame their own sentences as they please.
    report_.Skip(line_, Cat("the ", frame.body.substr(0, 5), " sentence ",
                            frame.check == Check::kWrong     ? "has a wrong checksum"
                            : frame.check == Check::kMissing ? "has no checksum"
                                                             : "is cut short"));
    return false;
  }

  void Dispatch(const NmeaFrame& frame, Readings& out) {
    using Handler = void (NmeaDecoder::*)(const NmeaFields&, Readings&);
    static constexpr std::pair<std::string_view, Handler> kHandlers[] = {
        {"GGA", &NmeaDecoder::OnGga},     {"RMC", &NmeaDecoder::OnRmc},
        {"GLL", &NmeaDecoder::OnGll},     {"GNS", &NmeaDecoder::OnGns},
        {"GSA", &NmeaDecoder::OnGsa},     {"GST", &NmeaDecoder::OnGst},
        {"VTG", &NmeaDecoder::OnVtg},     {"ZDA", &NmeaDecoder::OnZda},
        {"HDT", &NmeaDecoder::OnHeading}, {"THS", &NmeaDecoder::OnHeading}};
    ++sentences_;
    const std::string_view type = frame.type();
    for (size_t i = 0; i < std::size(kHandlers); ++i) {
      if (kHandlers[i].first != type) continue;
      (this->*kHandlers[i].second)(NmeaFields(frame.body), out);
      kinds_ |= 1U << i;
    }
    const unsigned usual = habits_[on_second_].usual;
    const bool is_whole = usual != 0 && (usual & ~kinds_) == 0;
    if (prompt_ && is_whole && epoch_ && epoch_->time_of_day && epoch_->has_fix()) CloseEpoch(out);
  }

  void OnGga(const NmeaFields& fields, Readings& out) {
    const std::optional<int> quality = fields.Integer(6);
    if (!quality) {
      if (fields.Position(2)) {
        report_.Skip(line_, Cat("the ", fields.Text(0), " sentence has no fix quality"));
      }
      return;
    }
    simulated_ = simulated_ || quality == 8;
    if (NmeaEpoch* epoch = AddPosition(fields, kGga, 1, 2, KindOfQuality(*quality), out)) {
      AddSolution(fields, 11, epoch->fix);
    }
  }

  void OnGns(const NmeaFields& fields, Readings& out) {
    // There is a mode for each constellation.
    const std::string_view modes = fields.Text(6);
    const size_t used = modes.find_first_not_of('N');
    const FixKind kind = used == std::string_view::npos ? FixKind::kNone : KindOfMode(modes[used]);
    if (kind == FixKind::kNone && epoch_ && (epoch_->valid & kRmc) != 0 &&
        IsSameEpoch(epoch_->time_of_day, fields.TimeOfDay(1))) {
      return;
    }
    if (NmeaEpoch* epoch = AddPosition(fields, kGga, 1, 2, kind, out)) {
      AddSolution(fields, 10, epoch->fix);
    }
  }

  void OnRmc(const NmeaFields& fields, Readings& out) {
    const FixKind kind = KindOfStatus(fields.Letter(2), fields.Letter(12));
    const std::optional<Duration> time_of_day = fields.TimeOfDay(1);
    const std::optional<Time> midnight = fields.Midnight(9);
    if (NmeaEpoch* epoch = AddPosition(fields, kRmc, 1, 3, kind, out)) {
      epoch->midnight = midnight;
      SetVelocity(fields.Number(7), fields.Number(8), epoch->fix);
    } else if (kind != FixKind::kNone && time_of_day && midnight) {
      clock_.Hint(*midnight + *time_of_day);
    }
  }

  void OnGll(const NmeaFields& fields, Readings& out) {
    AddPosition(fields, kGll, 5, 1, KindOfStatus(fields.Letter(6), fields.Letter(7)), out);
  }

  void OnGsa(const NmeaFields& fields, Readings& /*out*/) {
    // A few receivers have more than twelve slots before the dilutions.
    if (epoch_ && !epoch_->fix.hdop && fields.count() <= 18) {
      epoch_->fix.hdop = Positive(fields.Number(16));
    }
  }

  void OnGst(const NmeaFields& fields, Readings& /*out*/) {
    estimate_ = {.time_of_day = fields.TimeOfDay(1), .vertical_m = Positive(fields.Number(8))};
    const std::optional<double> north_m = fields.Number(6);
    const std::optional<double> east_m = fields.Number(7);
    if (north_m && east_m) {
      estimate_.horizontal_m = Positive(std::sqrt((*north_m * *north_m + *east_m * *east_m) / 2));
    }
    ApplyEstimate();
  }

  void OnVtg(const NmeaFields& fields, Readings& /*out*/) {
    if (!epoch_ || epoch_->fix.speed_mps || fields.Letter(9) == 'N') return;
    const bool has_letters = fields.count() > 4;
    SetVelocity(fields.Number(has_letters ? 5 : 3), fields.Number(1), epoch_->fix);
  }

  void OnZda(const NmeaFields& fields, Readings& /*out*/) {
    const std::optional<Duration> time_of_day = fields.TimeOfDay(1);
    const std::optional<Time> midnight =
        MidnightOf(fields.Integer(4).value_or(0), fields.Integer(3).value_or(0),
                   fields.Integer(2).value_or(0));
    if (time_of_day && midnight) clock_.Hint(*midnight + *time_of_day);
  }

  void OnHeading(const NmeaFields& fields, Readings& out) {
    const std::optional<double> heading_deg = fields.Number(1);
    if (!heading_deg || fields.Letter(2) == 'V') return;
    // A compass may send each heading as both HDT and THS.
    if (heading_address_.empty()) heading_address_ = fields.Text(0);
    if (heading_address_.substr(2) != fields.Text(0).substr(2)) return;
    if (prompt_ || !epoch_) {
      out.push_back({.payload = Heading(*heading_deg), .place = line_});
    } else if (epoch_->headings.size() < kMostHeadingsInEpoch) {
      epoch_->headings.push_back(*heading_deg);
    }
  }

  FixKind KindOfStatus(char status, char mode) {
    simulated_ = simulated_ || mode == 'S';
    return status == 'V' ? FixKind::kNone : KindOfMode(mode);
  }

  static OrientationSample Heading(double heading_deg) {
    return {Quat::FromYawPitchRoll(Radians(90 - heading_deg)), true};
  }

  static void SetVelocity(std::optional<double> knots, std::optional<double> course_deg,
                          GnssFix& fix) {
    if (knots && *knots >= 0) fix.speed_mps = *knots * kKnotMps;
    if (course_deg && *course_deg >= 0 && *course_deg <= 360) fix.course_rad = Radians(*course_deg);
  }

  // The fields that GGA and GNS have in common.
  static void AddSolution(const NmeaFields& fields, size_t separation_field, GnssFix& fix) {
    if (const std::optional<int> satellites = fields.Integer(7)) fix.satellites = satellites;
    if (const std::optional<double> hdop = Positive(fields.Number(8))) fix.hdop = hdop;
    if (const std::optional<double> altitude_m = fields.Number(9)) {
      fix.height_m = *altitude_m + fields.Number(separation_field).value_or(0);
    }
  }

  // Returns the epoch that the position joined, or null if the sentence gave it none.
  NmeaEpoch* AddPosition(const NmeaFields& fields, PositionSentence sentence, size_t time_field,
                         size_t position_field, FixKind kind, Readings& out) {
    std::optional<Geodetic> position = fields.Position(position_field);
    if (fields.Text(position_field).empty()) kind = FixKind::kNone;
    if (position)
      kind = CheckedFix({kind, position->lat_deg, position->lon_deg}).value_or(GnssFix{kind}).kind;
    const std::optional<Duration> time_of_day = fields.TimeOfDay(time_field);
    if (kind != FixKind::kNone &&
        (!position || (!time_of_day && !fields.Text(time_field).empty()))) {
      report_.Skip(line_, Cat("the ", fields.Text(0), " sentence has an impossible ",
                              position ? "time" : "position"));
      return nullptr;
    }
    NmeaEpoch* epoch = EpochFor(time_of_day, sentence, kind, out);
    if (epoch == nullptr) return nullptr;
    if (kind == FixKind::kNone || !position) {
      epoch->invalid |= sentence;
      return nullptr;
    }
    if (kind == FixKind::kSimulated ||
        (sentence > epoch->valid && epoch->fix.kind != FixKind::kSimulated)) {
      epoch->fix.kind = kind;
    }
    epoch->valid |= sentence;
    // The last position is the freshest, but a corrected one is worth every digit that it has.
    const size_t digits = fields.Text(position_field).size();
    if (epoch->fix.kind == FixKind::kAutonomous || digits >= epoch->position_digits) {
      epoch->position_digits = digits;
      epoch->fix.lat_deg = position->lat_deg;
      epoch->fix.lon_deg = position->lon_deg;
    }
    return epoch;
  }

  // Opens a new epoch if the sentence begins one. Null if the sentence is to be ignored.
  NmeaEpoch* EpochFor(std::optional<Duration> time_of_day, PositionSentence sentence, FixKind kind,
                      Readings& out) {
    if (epoch_ && IsSameEpoch(time_of_day, epoch_->time_of_day)) return &*epoch_;
    if (IsSameEpoch(time_of_day, last_fix_time_)) return nullptr;  // It lags behind the others.
    if (epoch_ && !time_of_day) {
      // With no time to go by, only a sentence that comes round again begins a new epoch.
      const bool is_new_kind = ((epoch_->valid | epoch_->invalid) & sentence) == 0;
      if (is_new_kind && !epoch_->time_of_day) return &*epoch_;
      if (is_new_kind && kind != FixKind::kNone) return nullptr;
    }
    CloseEpoch(out, time_of_day);
    // The first epoch may have been joined half way.
    if (fixes_ > 1) habits_[on_second_].Learn(kinds_);
    kinds_ = 0;
    on_second_ = time_of_day && time_of_day->ns % kNanosecondsPerSecond < Milliseconds(10).ns;
    epoch_ = NmeaEpoch{.time_of_day = time_of_day, .line = line_};
    ApplyEstimate();
    return &*epoch_;
  }

  void ApplyEstimate() {
    if (!epoch_ || !IsSameEpoch(epoch_->time_of_day, estimate_.time_of_day)) return;
    epoch_->fix.horizontal_sigma_m = estimate_.horizontal_m;
    epoch_->fix.vertical_sigma_m = estimate_.vertical_m;
  }

  // `next` is the time of day of the epoch that follows.
  void CloseEpoch(Readings& out, std::optional<Duration> next = {}) {
    if (!epoch_) return;
    NmeaEpoch epoch = *std::move(epoch_);
    epoch_.reset();
    std::optional<Time> time;
    if (!epoch.has_fix()) {
      ++void_epochs_;
      epoch.fix = {.kind = FixKind::kNone};
    } else {
      ++fixes_;
      last_fix_time_ = epoch.time_of_day;
      if (epoch.time_of_day) time = Stamp(*epoch.time_of_day, epoch);
    }
    out.push_back({.time = time, .payload = epoch.fix, .place = epoch.line});
    if (time && epoch.time_of_day)
      AddHeadings(epoch, *time, next ? *next - *epoch.time_of_day : Duration{}, out);
  }

  // Headings have no times, so those between two fixes are spread evenly. Where the next fix is
  // missing or late, they keep the pace that they had.
  void AddHeadings(const NmeaEpoch& epoch, Time time, Duration length, Readings& out) {
    if (epoch.headings.empty()) return;
    const int64_t count = std::ssize(epoch.headings);
    const int64_t even_ns = length.ns / count;
    if (even_ns > 0 &&
        (heading_step_.ns == 0 || even_ns < 2 * heading_step_.ns || length < Seconds(2.5))) {
      heading_step_.ns = even_ns;
    }
    const Duration step =
        heading_step_.ns > 0 ? heading_step_ : Duration{kNanosecondsPerSecond / count};
    for (const double heading_deg : epoch.headings) {
      out.push_back({.time = time, .payload = Heading(heading_deg), .place = epoch.line});
      time = time + step;
    }
  }

  Time Stamp(Duration time_of_day, NmeaEpoch& epoch) {
    const NmeaClock::Moment moment = clock_.Stamp(time_of_day, epoch.midnight);
    if (!moment.utc) return moment.time;
    epoch.fix.utc_ns = moment.utc->ns;
    if (moment.rolled_over && !std::exchange(told_of_rollover_, true)) {
      report_.warnings.push_back(Cat(report_.Where(epoch.line),
                                     ": the date goes back by a GPS week rollover. It is read as ",
                                     FormatUtc(*moment.utc).substr(0, 10), "."));
    }
    return moment.time;
  }

  std::string WhyNoFix() const {
    if (simulated_) {
      return Cat("it has no valid fix: the receiver was in simulator mode, and marked all ",
                 void_epochs_, " epochs void. Switch the simulator off and record again.");
    }
    if (void_epochs_ > 0) {
      return Cat("it has no valid fix: the receiver reported no position in all ", void_epochs_,
                 " epochs. Record under open sky, and wait for a fix first.");
    }
    if (report_.skipped > 0) return "it has no valid fix. Check the cable and the baud rate.";
    return Cat("it has no valid fix: none of its ", sentences_,
               " sentences is a GGA, RMC, GLL or GNS. Switch one of those on in the receiver.");
  }

  const bool require_checksum_;
  const bool prompt_;
  unsigned kinds_ = 0;  // Of sentence, in this epoch.
  // A fast receiver may send some kinds only on the second, so those epochs have their own habit.
  bool on_second_ = false;
  std::array<SentenceHabit, 2> habits_{};
  NmeaFramer framer_;
  NmeaClock clock_;
  int64_t line_ = 0;
  std::optional<NmeaEpoch> epoch_;
  std::optional<Duration> last_fix_time_;
  ErrorEstimate estimate_;       // The newest, which may come before its epoch.
  std::string heading_address_;  // "HEHDT"
  Duration heading_step_{};
  int64_t sentences_ = 0;
  int64_t fixes_ = 0;
  int64_t void_epochs_ = 0;
  bool simulated_ = false;
  bool told_of_rollover_ = false;
};

}  // namespace

std::unique_ptr<Decoder> MakeNmeaDecoder(std::string origin, const NmeaOptions& options) {
  return std::make_unique<NmeaDecoder>(std::move(origin), options);
}

}  // namespace afield
