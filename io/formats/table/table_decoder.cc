#include "io/formats/table/table_decoder.h"

#include <algorithm>
#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/base/json.h"
#include "io/formats/calendar.h"
#include "io/formats/line_decoder.h"
#include "io/formats/sample_json.h"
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
};

class TableDecoder final : public LineDecoder {
 public:
  TableDecoder(std::string origin, TableOptions options)
      : LineDecoder({.origin = std::move(origin), .format = "csv", .description = "table"}),
        options_(std::move(options)) {}

  absl::Status Flush(Readings& out) override {
    if (!started_ && !held_.empty()) AFIELD_RETURN_IF_ERROR(Start(out));
    while (!unclosed_.empty()) GiveUpOnQuote(out);
    return absl::OkStatus();
  }

 private:
  absl::Status OnLine(std::string_view line, int64_t number, Readings& out) override {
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

  absl::Status Start(Readings& out) {
    AFIELD_ASSIGN_OR_RETURN(header_, FindTableHeader(held_, options_, report_));
    AFIELD_ASSIGN_OR_RETURN(layout_, LayOutTable(header_, options_, report_));
    const std::span<const TableLine> rows = std::span(held_).subspan(header_.first_row);
    if (options_.needs_time) {
      AFIELD_ASSIGN_OR_RETURN(clock_, TableClock::Make(layout_, header_, rows, options_, report_));
    }
    if (header_.is_tum) {
      report_.format = "tum";
      report_.description = "TUM trajectory";
    }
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
    if (header_.dialect.separator() == TableDialect::kSpaces
            ? cells.size() != header_.width
            : cells.size() > std::max(header_.width, header_.names.size())) {
      return Cat("the row has ", cells.size(), " cells, where the others have ", header_.width);
    }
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
    bool has_values = false;
    for (const ColumnSet& columns : layout_.devices) {
      const std::optional<uint32_t> channel = ChannelOf(row, columns, number);
      if (!channel) return {};
      reading.channel = *channel;
      if (!row.Text(Field::kDetails).empty()) return ReadDetails(row, reading, out);
      TableRow device(cells, columns, header_);
      has_values = ReadDevice(device, row, reading, out) || has_values;
      if (fault.empty()) fault = device.fault();
    }
    return has_values || !fault.empty() ? fault : "the row has no measurement";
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

  // Returns whether the device has any value in the row.
  bool ReadDevice(TableRow& device, const TableRow& row, Reading reading, Readings& out) {
    const size_t before = out.size();
    const auto add = [&](Payload payload) {
      reading.payload = std::move(payload);
      out.push_back(reading);
    };
    DeviceState& state = states_[reading.channel];
    if (std::optional<Payload> placement = device.Placement(options_.y_up)) {
      add(*std::move(placement));
    }
    const std::optional<ImuSample> imu = device.Imu();
    if (imu) add(*imu);
    if (std::optional<GnssFix> fix = device.Fix()) {
      // Beside a faster sensor, a fix is repeated until there is a new one.
      const bool is_repeat = std::exchange(state.last_fix, fix) == fix && out.size() > before;
      if (const std::optional<Timestamp> utc = ParseTimestamp(row.Text(Field::kUtc))) {
        fix->utc_ns = utc->time.ns;
      }
      if (!is_repeat) add(*fix);
    }
    const std::string_view trigger = device.Text(Field::kTrigger);
    if (trigger.empty()) return out.size() > before;
    const bool pulled = device.Number(Field::kTrigger) >= 0.5 || Lowered(trigger) == "true";
    if (std::exchange(state.trigger_pulled, pulled) != pulled) add(ButtonEdge{0, pulled});
    return true;
  }

  const TableOptions options_;
  std::vector<TableLine> held_;
  size_t held_rows_ = 0;
  size_t held_bytes_ = 0;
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
