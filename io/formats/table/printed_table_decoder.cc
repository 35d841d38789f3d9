#include "io/formats/table/printed_table_decoder.h"

#include <algorithm>
#include <map>
#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/formats/line_decoder.h"
#include "io/formats/table/column_name.h"
#include "io/formats/table/table_dialect.h"

namespace afield {
namespace {

// Enough to find the usual width, and the unit of time from its steps.
constexpr size_t kRowsToStart = 8;
constexpr size_t kRowsToStartInPause = 4;
constexpr size_t kLongestPrintedLine = 2048;

struct LineShape {
  size_t cells = 0;
  size_t values = 0;
  size_t known_names = 0;
};

LineShape ShapeWith(char separator, std::string_view line) {
  TableDialect dialect(separator);
  const std::span<const std::string_view> cells = dialect.Split(line);
  if (dialect.ended_in_quotes()) return {};
  LineShape shape{.cells = cells.size(), .values = dialect.CountValues(cells)};
  // Empty cells at the end count, since they show that nothing was lost.
  if (separator == ',' || separator == ';') {
    shape.cells = static_cast<size_t>(std::count(line.begin(), line.end(), separator)) + 1;
  }
  if (shape.values > 0) return shape;
  for (const std::string_view cell : cells) {
    if (ParseColumnName(cell).field != Field::kUnknown) ++shape.known_names;
  }
  return shape;
}

// With the first separator that makes a row or a header of the line.
LineShape ShapeOf(std::string_view line) {
  for (const char separator : {';', ',', '\t'}) {
    if (line.find(separator) == line.npos) continue;
    const LineShape shape = ShapeWith(separator, line);
    if (shape.values >= 3 || shape.known_names >= 3) return shape;
  }
  return line.find_first_of(";,") == line.npos ? ShapeWith(TableDialect::kSpaces, line)
                                               : LineShape{};
}

class PrintedTableDecoder final : public LineDecoder {
 public:
  PrintedTableDecoder(std::string origin, TableOptions options, std::string& header)
      : LineDecoder({.origin = std::move(origin), .format = "csv", .description = "printed table"}),
        options_(std::move(options)),
        header_(header) {}

  absl::Status Flush(Readings& out) override {
    if (held_.size() >= kRowsToStartInPause) Start(out);
    return absl::OkStatus();
  }

 private:
  absl::Status OnLine(std::string_view line, int64_t number, Readings& out) override {
    const bool is_text =
        line.size() <= kLongestPrintedLine && std::none_of(line.begin(), line.end(), [](char c) {
          return static_cast<unsigned char>(c) < ' ' && c != '\t';
        });
    const LineShape shape = is_text ? ShapeOf(line) : LineShape{};
    if (shape.known_names >= 3 && shape.known_names * 2 >= shape.cells) {
      if (std::exchange(header_, line) != line) table_.reset();
    } else if (IsCommentLine(line)) {
      return absl::OkStatus();
    } else if (shape.values < 3) {
      report_.Skip(number, Cat(Excerpt(line), " is no row of numbers"));
    } else if (table_ != nullptr) {
      TakeRow({std::string(line), number}, shape.cells, out);
    } else {
      held_.push_back({std::string(line), number});
      if (held_.size() == kRowsToStart) Start(out);
    }
    return absl::OkStatus();
  }

  void Start(Readings& out) {
    std::map<size_t, size_t> rows_of_width;
    for (const TableLine& row : held_) ++rows_of_width[ShapeOf(row.text).cells];
    size_t most = 0;
    for (const auto& [width, rows] : rows_of_width) {
      if (rows >= most) width_ = width;
      most = std::max(most, rows);
    }
    std::string text = header_ + "\n";
    const int64_t number = held_.front().number;
    for (const TableLine& row : std::exchange(held_, {})) {
      if (Fits(row, ShapeOf(row.text).cells)) text += row.text + "\n";
    }
    absl::Status status = Try(text, true, number, out);
    if (!status.ok() && Try(text, false, number, out).ok()) status = absl::OkStatus();
    report_.why_empty = std::string(status.message());
  }

  absl::Status Try(const std::string& text, bool has_time, int64_t number, Readings& out) {
    TableOptions options = options_;
    options.needs_time = has_time;
    std::unique_ptr<Decoder> table = MakeTableDecoder(report_.origin, std::move(options));
    AFIELD_RETURN_IF_ERROR(table->Feed(text, decoded_));
    AFIELD_RETURN_IF_ERROR(table->Flush(decoded_));
    table_ = std::move(table);
    skipped_by_table_ = 0;
    report_.warnings = table_->report().warnings;
    Collect(number, out);
    return absl::OkStatus();
  }

  bool Fits(const TableLine& row, size_t cells) {
    if (cells == width_) return true;
    report_.Skip(row.number, Cat("the row has ", cells, " cells, where the others have ", width_));
    return false;
  }

  void TakeRow(const TableLine& row, size_t cells, Readings& out) {
    if (Fits(row, cells)) {
      misfits_ = 0;
      table_->Feed(row.text + "\n", decoded_).IgnoreError();
      Collect(row.number, out);
    } else if (++misfits_ == kRowsToStart) {
      // The device has changed what it prints.
      misfits_ = 0;
      table_.reset();
    }
  }

  void Collect(int64_t number, Readings& out) {
    const DecodeReport& inner = table_->report();
    for (; skipped_by_table_ < inner.skipped; ++skipped_by_table_) {
      report_.Skip(number, "a cell is not a number that fits its column");
    }
    for (Reading& reading : decoded_) {
      const std::optional<uint32_t> channel =
          report_.ChannelFor(inner.channels[reading.channel].device, number);
      if (!channel) continue;
      reading.channel = *channel;
      reading.place = number;
      out.push_back(std::move(reading));
    }
    decoded_.clear();
  }

  const TableOptions options_;
  std::string& header_;
  std::vector<TableLine> held_;
  std::unique_ptr<Decoder> table_;
  Readings decoded_;
  size_t width_ = 0;
  size_t misfits_ = 0;
  int64_t skipped_by_table_ = 0;
};

}  // namespace

std::unique_ptr<Decoder> MakePrintedTableDecoder(std::string origin, TableOptions options,
                                                 std::string& header) {
  return std::make_unique<PrintedTableDecoder>(std::move(origin), std::move(options), header);
}

}  // namespace afield
