#include "io/formats/table/table_decoder.h"

#include <algorithm>
#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/base/json.h"
#include "io/formats/calendar.h"
#include "io/formats/line_decoder.h"
#include "io/formats/sample_json.h"
#include "io/formats/table/angle_witness.h"
#include "io/formats/table/table_clock.h"
#include "io/formats/table/table_row.h"
#include "io/formats/words.h"

namespace afield {
namespace {

constexpr size_t kRowsToSniff = 200;
constexpr size_t kMostBytesToSniff = size_t{1} << 20;
constexpr size_t kMostLinesInRow = 8;

// What a row has to be compared with.
struct DeviceState {
  bool trigger_pulled = false;
  std::optional<GnssFix> last_fix{};
  std::string last_fix_time{};
  AngleWitness angles{};
};

class TableDecoder final : public LineDecoder {
 public:
  TableDecoder(std::string origin, TableOptions options)
      : LineDecoder({.origin = std::move(origin), .format = "csv", .description = "table"}),
        options_(std::move(options)) {}

  absl::Status Flush(Readings& out) override {
    if (!has_begun_) {
      report_.why_empty = Cat("it has no line that begins ", Excerpt(options_.form.starts),
                              ", so it has no poses. Export them, or check --profile.");
    }
    // A file of tagged lines has a header for each tag, whether or not it has such lines.
    if (!started_ && (options_.form.rows.empty() ? held_.size() : held_rows_) > 0)
      AFIELD_RETURN_IF_ERROR(Start(out));
    DoubtDegrees();
    while (!unclosed_.empty()) GiveUpOnQuote(out);
    return absl::OkStatus();
  }

 private:
  absl::Status OnLine(std::string_view line, int64_t number, Readings& out) override {
    if (!IsOfTable(line)) return absl::OkStatus();
    if (started_) {
      TakeLine(line, number, out);
      return absl::OkStatus();
    }
    held_.push_back({std::string(line), number});
    held_bytes_ += line.size();
    if (!IsCommentLine(line)) ++held_rows_;
    const bool enough = held_rows_ == kRowsToSniff || held_bytes_ > kMostBytesToSniff;
    return enough ? Start(out) : absl::OkStatus();
  }

  // A file may hold other sections, or other kinds of line.
  bool IsOfTable(std::string_view line) {
    const TableForm& form = options_.form;
    if (!form.rows.empty()) return BeginsWithPhrase(line, form.rows);
    if (form.starts.empty()) return true;
    if (!has_begun_) return has_begun_ = BeginsWithPhrase(line, form.starts);
    const size_t first = line.find_first_not_of(" \t\"");
    const bool is_row = first != line.npos && IsDigit(line[first]);
    // The next section's name ends it.
    has_ended_ =
        has_ended_ || (has_rows_ && !is_row && line.find_first_of("0123456789") == line.npos &&
                       !WordsOf(line).empty());
    has_rows_ = has_rows_ || (is_row && WordsOf(line).size() > 2);
    return !has_ended_;
  }

  void DoubtDegrees() {
    using enum AngleWitness::Verdict;
    AngleWitness::Verdict verdict = kNeverTurns;
    double widest = 0;
    for (const DeviceState& state : states_) {
      verdict = std::max(verdict, state.angles.Judge());
      widest = std::max(widest, state.angles.widest());
    }
    if (verdict == kNeverTurns || verdict == kDegrees) return;
    report_.doubt = Cat(report_.Where(header_.line), ": its angles have no unit, and ",
                        verdict == kNarrow ? Cat("none is over ", widest)
                        : verdict == kTurnsWithPath
                            ? "they change by as much as the path turns in radians"
                            : "only one passes 6.3, and slowly, as unwrapped radians do",
                        ". Give --angle-unit rad, or --angle-unit deg.");
  }

  static void WitnessAngles(Vec3 angles_rad, const Payload& placement, const Reading& row,
                            DeviceState& state) {
    constexpr double kMetresPerDegree = 111e3;
    constexpr double kLikelyRowS = 1.0 / 30;  // Where --rate will give the times.
    std::optional<Vec3> place;
    if (const auto* pose = std::get_if<PoseSample>(&placement)) {
      place = pose->position_m;
    } else if (const auto& fix = state.last_fix; fix && fix->kind != FixKind::kNone) {
      place = Vec3{fix->lon_deg * Cos(Radians(fix->lat_deg)), fix->lat_deg, 0} * kMetresPerDegree;
    }
    state.angles.Add(angles_rad * Degrees(1),
                     row.time ? row.time->seconds() : static_cast<double>(row.place) * kLikelyRowS,
                     place);
  }

  absl::Status Start(Readings& out) {
    AFIELD_ASSIGN_OR_RETURN(header_, FindTableHeader(held_, options_, report_));
    AFIELD_ASSIGN_OR_RETURN(layout_, LayOutTable(header_, options_, report_));
    const std::span<const TableLine> rows = std::span(held_).subspan(header_.first_row);
    if (header_.is_tum) {
      report_.format = "tum";
      report_.description = "TUM trajectory";
    }
    if (!options_.description.empty()) report_.description = options_.description;
    if (layout_.assumes_degrees) report_.description += " (its angles are taken as degrees)";
    if (options_.needs_time) {
      AFIELD_ASSIGN_OR_RETURN(clock_, TableClock::Make(layout_, header_, options_, report_));
    }
    header_.first_rows = {};
    started_ = true;
    for (const TableLine& row : rows) TakeLine(row.text, row.number, out);
    held_ = {};
    return absl::OkStatus();
  }

  // A quoted cell may run over a few lines.
  void TakeLine(std::string_view line, int64_t number, Readings& out) {
    if (unclosed_.empty() && (IsCommentLine(line) || line == header_.text)) return;
    std::string joined;
    for (const TableLine& earlier : unclosed_) joined += earlier.text + " ";
    const std::span<const std::string_view> cells =
        header_.dialect.Split(unclosed_.empty() ? line : joined.append(line));
    if (header_.dialect.ended_in_quotes()) {
      unclosed_.push_back({std::string(line), number});
      if (unclosed_.size() == kMostLinesInRow) GiveUpOnQuote(out);
      return;
    }
    if (!unclosed_.empty()) number = unclosed_.front().number;
    unclosed_.clear();
    if (cells.empty()) return;
    const std::string fault = ReadRow(cells, number, out);
    if (!fault.empty()) report_.Skip(number, fault);
  }

  // A stray quote costs its own row, and not those after it.
  void GiveUpOnQuote(Readings& out) {
    const std::vector<TableLine> lines = std::exchange(unclosed_, {});
    report_.Skip(lines.front().number, "a quote is never closed");
    for (const TableLine& line : std::span(lines).subspan(1)) TakeLine(line.text, line.number, out);
  }

  // Returns the first fault. The row's other devices are still read.
  std::string ReadRow(std::span<const std::string_view> cells, int64_t number, Readings& out) {
    // Between spaces, a missing cell would shift the rest.
    if (header_.dialect.separator() == TableDialect::kSpaces ? cells.size() != header_.width
                                                             : cells.size() > header_.most_cells) {
      return Cat("the row has ", cells.size(), " cells, where the others have ", header_.width);
    }
    cells = header_.WithVectorParts(cells);
    TableRow row(cells, layout_.row, header_);
    Reading reading{.place = number};
    if (clock_) {
      reading.time = clock_->TimeOf(cells, header_.dialect);
      if (!reading.time) {
        return Cat("the time ", Excerpt(row.Text(Field::kTime)),
                   " is neither a number nor like 2024-03-14T02:15:30.2Z");
      }
    }
    std::string fault;
    for (size_t i = 0; i < layout_.devices.size(); ++i) {
      const ColumnSet& columns = layout_.devices[i];
      const bool is_labelled = layout_.row.Find(Field::kRole) || layout_.row.Find(Field::kDevice);
      const std::optional<uint32_t> channel = !is_labelled && i < states_.size()
                                                  ? static_cast<uint32_t>(i)
                                                  : ChannelOf(row, columns, number);
      if (!channel) return {};
      reading.channel = *channel;
      if (!row.Text(Field::kDetails).empty()) return ReadDetails(row, reading, out);
      TableRow device(cells, columns, header_);
      ReadDevice(device, row, reading, out);
      if (fault.empty() && !device.fault().empty()) fault = device.fault();
    }
    return fault;
  }

  std::optional<uint32_t> ChannelOf(const TableRow& row, const ColumnSet& columns, int64_t number) {
    const bool has_role = layout_.row.Has(Field::kRole);
    const std::string_view label = row.Text(has_role ? Field::kRole : Field::kDevice);
    // A role in afield's own full form keeps its letter case, as a marker's name must.
    std::string device =
        has_role && label.starts_with("player") ? std::string(label) : PlainLabel(label);
    if (!device.empty() && !columns.device().empty()) device += '/';
    device += columns.device();
    const std::optional<uint32_t> channel = report_.ChannelFor(device, number);
    if (channel == states_.size()) {
      states_.emplace_back();
      report_.channels.back().conventions = layout_.conventions;
      const std::vector<std::string>& preferred = options_.form.prefer_devices;
      report_.channels.back().rank =
          static_cast<int>(std::ranges::find(preferred, device) - preferred.begin());
      // Only afield's own full form is taken at its word; "left" is a device's name.
      const absl::StatusOr<Role> role = Role::Parse(device);
      if (has_role && role.ok() && role->ToString() == device) report_.channels.back().role = *role;
    }
    return channel;
  }

  // Kinds that have no columns of their own are exported as JSON in one cell.
  std::string ReadDetails(const TableRow& row, Reading reading, Readings& out) const {
    const absl::StatusOr<Value> details = ParseJson(row.Text(Field::kDetails), "details");
    if (!details.ok()) return "the details are not JSON";
    absl::StatusOr<Payload> payload = PayloadFromJson(row.Text(Field::kKind), *details);
    if (!payload.ok()) return std::string(payload.status().message());
    reading.payload = *std::move(payload);
    out.push_back(std::move(reading));
    return {};
  }

  void ReadDevice(TableRow& device, const TableRow& row, const Reading& start, Readings& out) {
    const size_t before = out.size();
    const auto add = [&](auto&& payload) {
      out.push_back(
          {start.channel, start.time, std::forward<decltype(payload)>(payload), start.place});
    };
    DeviceState& state = states_[start.channel];
    if (std::optional<Payload> placement = device.Placement(layout_)) {
      if (auto* turn = std::get_if<OrientationSample>(&*placement))
        turn->true_north = options_.form.true_north;
      if (const std::optional<Vec3>& angles = device.angles(); angles && layout_.assumes_degrees) {
        WitnessAngles(*angles, *placement, start, state);
      }
      add(*std::move(placement));
    }
    if (const std::optional<ImuSample> imu = device.Imu()) add(*imu);
    if (std::optional<GnssFix> fix = device.Fix()) {
      // Beside a faster sensor, a fix is repeated until there is a new one.
      const std::string_view own_time = device.Text(Field::kFixTime);
      const bool is_same = std::exchange(state.last_fix, fix) == fix;
      const bool is_repeat = own_time.empty()
                                 ? is_same && (out.size() > before || layout_.devices.size() > 1)
                                 : std::exchange(state.last_fix_time, own_time) == own_time;
      if (const std::optional<Timestamp> utc = ParseTimestamp(row.Text(Field::kUtc))) {
        fix->utc_ns = utc->time.ns;
      }
      if (!is_repeat) add(*fix);
    }
    const std::string_view trigger = device.Text(Field::kTrigger);
    if (trigger.empty()) return;
    const bool pulled = device.Number(Field::kTrigger) >= 0.5 || Lowered(trigger) == "true";
    if (std::exchange(state.trigger_pulled, pulled) != pulled) add(ButtonEdge{0, pulled});
  }

  const TableOptions options_;
  std::vector<TableLine> held_;
  size_t held_rows_ = 0;
  size_t held_bytes_ = 0;
  bool has_begun_ = options_.form.starts.empty();
  bool has_rows_ = false;
  bool has_ended_ = false;
  bool started_ = false;
  TableHeader header_{TableDialect()};
  TableLayout layout_;
  std::optional<TableClock> clock_;
  std::vector<TableLine> unclosed_;
  std::vector<DeviceState> states_;  // By channel.
};

}  // namespace

std::unique_ptr<Decoder> MakeTableDecoder(std::string origin, TableOptions options) {
  return std::make_unique<TableDecoder>(std::move(origin), std::move(options));
}

}  // namespace afield
