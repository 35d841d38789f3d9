#include "io/formats/trackers/fastrak_decoder.h"

#include <algorithm>
#include <utility>

#include "afield/text.h"
#include "io/formats/line_decoder.h"
#include "io/formats/measurements.h"
#include "io/formats/numbers.h"
#include "io/formats/trackers/intersense_decoder.h"
#include "io/formats/words.h"

namespace afield {
namespace {

enum FastrakItem : uint8_t {
  kSpaceItem = 0,
  kLineEndItem = 1,
  kPositionItem = 2,
  kAnglesItem = 4,
  kQuaternionItem = 11,
  kStylusItem = 16,
  kTimeItem = 21,
  kButtonsItem = 22,
  kStickItem = 23,
};

// Firmware differs in the blanks before its integers. The third is as InterSense's driver reads it.
struct IntegerWidths {
  size_t stylus;
  size_t buttons;
  size_t stick;  // Each of two.
};
constexpr IntegerWidths kIntegerWidths[] = {{1, 3, 3}, {1, 4, 4}, {2, 5, 4}, {2, 3, 3},
                                            {2, 4, 4}, {1, 5, 4}, {1, 5, 3}, {2, 5, 3}};
constexpr int kDefaultItems[] = {kPositionItem, kAnglesItem, kLineEndItem};
constexpr size_t kRecordHeadSize = 3;

std::optional<size_t> WidthOfItem(int item, const IntegerWidths& integers = {}) {
  const std::pair<int, size_t> widths[] = {{kSpaceItem, 1},
                                           {kLineEndItem, 0},
                                           {kPositionItem, 21},
                                           {kAnglesItem, 21},
                                           {kQuaternionItem, 28},
                                           {kStylusItem, integers.stylus},
                                           {kTimeItem, 14},
                                           {kButtonsItem, integers.buttons},
                                           {kStickItem, 2 * integers.stick}};
  for (const auto& [known, width] : widths) {
    if (known == item) return width;
  }
  return std::nullopt;
}

// Zero if the character is no hexadecimal digit.
int HexDigitValue(char c) {
  const size_t value = std::string_view("0123456789ABCDEF").find(c);
  return value == std::string_view::npos ? 0 : static_cast<int>(value);
}

// The values of one record. With no checksum, its strict form is all that shows damage.
class FastrakRecord {
 public:
  FastrakRecord(std::string_view fields, std::span<const int> items, const IntegerWidths& widths)
      : rest_(fields), widths_(widths) {
    for (const int item : items) ReadItem(item);
    sound_ = sound_ && rest_.empty();
  }

  static size_t Size(std::span<const int> items, const IntegerWidths& widths) {
    size_t size = kRecordHeadSize;
    for (const int item : items) size += WidthOfItem(item, widths).value_or(0);
    return size;
  }

  bool sound() const { return sound_; }

  std::optional<Vec3> position{};
  std::optional<Quat> orientation{};
  std::optional<Time> time{};
  std::optional<unsigned> buttons{};
  std::optional<std::pair<int, int>> stick{};

 private:
  void ReadItem(int item) {
    if (item == kSpaceItem) {
      sound_ = Cut(1) == " " && sound_;
    } else if (item == kPositionItem) {
      position = Vec3{Real(), Real(), Real()};
    } else if (item == kAnglesItem) {
      const Vec3 angles_deg{Real(), Real(), Real()};
      sound_ = sound_ && Length(angles_deg) < 720;
      orientation = RotationOfStation(angles_deg);
    } else if (item == kQuaternionItem) {
      const double w = Real();
      const Quat rotation{Real(), Real(), Real(), w};
      sound_ = sound_ && IsRotation(rotation);
      orientation = Normalized(rotation);
    } else if (item == kStylusItem) {
      buttons = buttons.value_or(0) | static_cast<unsigned>(Whole(widths_.stylus, 1));
    } else if (item == kTimeItem) {
      time = Time{} + Milliseconds(Whole(14, 1e14));
    } else if (item == kButtonsItem) {
      buttons = buttons.value_or(0) | static_cast<unsigned>(Whole(widths_.buttons, 255));
    } else if (item == kStickItem) {
      const auto right = static_cast<int>(Whole(widths_.stick, 255));
      stick = {right, static_cast<int>(Whole(widths_.stick, 255))};
    }
  }

  std::string_view Cut(size_t width) {
    const std::string_view field = rest_.substr(0, width);
    rest_.remove_prefix(field.size());
    sound_ = sound_ && field.size() == width;
    return field;
  }

  // Blanks, perhaps a sign, and then only `digits`.
  std::optional<double> Number(std::string_view field, std::string_view digits) {
    const auto skip_blanks = [&field] {
      field.remove_prefix(std::min(field.find_first_not_of(' '), field.size()));
    };
    skip_blanks();
    const bool negative = field.starts_with('-');
    if (negative || field.starts_with('+')) field.remove_prefix(1);
    skip_blanks();
    const std::optional<double> value = ParseFinite(field);
    if (!value || field.find_first_not_of(digits) != field.npos) return std::nullopt;
    return negative ? -*value : *value;
  }

  double Real() {
    const std::string_view field = Cut(7);
    const std::optional<double> value = Number(field, "0123456789.");
    sound_ = sound_ && value && field.find('.') < 5;
    return value.value_or(0);
  }

  double Whole(size_t width, double most) {
    const double value = Number(Trimmed(Cut(width)), "0123456789").value_or(-1);
    sound_ = sound_ && value >= 0 && value <= most;
    return sound_ ? value : 0;
  }

  std::string_view rest_;
  IntegerWidths widths_;
  bool sound_ = true;
};

class FastrakDecoder final : public LineDecoder {
 public:
  FastrakDecoder(std::string origin, FastrakOptions options)
      : LineDecoder(
            {.origin = std::move(origin), .format = "fastrak", .description = "Fastrak records"}),
        options_(std::move(options)) {}

 private:
  absl::Status OnLine(std::string_view line, int64_t number, Readings& out) override {
    // A record that has lost its line's end, or follows noise, ends a longer line.
    for (int station = 1; station <= kMostFastrakStations; ++station) {
      const auto own = options_.items.find(station);
      const std::span<const int> items =
          own != options_.items.end() ? std::span<const int>(own->second) : kDefaultItems;
      for (const IntegerWidths& widths : kIntegerWidths) {
        const size_t size = FastrakRecord::Size(items, widths);
        if (line.size() < size) continue;
        const std::string_view text = line.substr(line.size() - size);
        if (text[0] != '0' || HexDigitValue(text[1]) != station) continue;
        const FastrakRecord record(text.substr(kRecordHeadSize), items, widths);
        if (!record.sound()) continue;
        if (text[2] != ' ') {
          report_.Skip(number,
                       Cat("station ", station, " reports error ", Excerpt(text.substr(2, 1))));
          return absl::OkStatus();
        }
        if (size < line.size()) report_.Skip(number, "a record is cut short");
        Give(record, station, number, out);
        return absl::OkStatus();
      }
    }
    if (line.size() >= 6 && line[0] == '2' && line[2] == 'S') {
      in_centimetres_ = (HexDigitValue(line[5]) & 2) != 0;
    } else if (line[0] != '2' && line[0] != '3') {
      report_.Skip(number, Cat(Excerpt(line), " does not fit the station's output list"));
    }
    return absl::OkStatus();
  }

  void Give(const FastrakRecord& record, int station, int64_t number, Readings& out) {
    Reading reading{.time = record.time, .place = number};
    reading.channel = report_.ChannelFor(Cat(station), number).value_or(0);
    if (record.position) {
      const double scale = options_.metres_per_unit.value_or(in_centimetres_ ? 0.01 : 0.0254);
      reading.payload = PoseSample{*record.position * scale, record.orientation};
      out.push_back(reading);
    } else if (record.orientation) {
      reading.payload = OrientationSample{*record.orientation};
      out.push_back(reading);
    }
    WandState& wand = wands_[station];
    if (record.buttons) wand.SetButtons(*record.buttons, reading, out);
    if (record.stick) wand.SetStick(record.stick->first, record.stick->second, reading, out);
  }

  const FastrakOptions options_;
  bool in_centimetres_ = false;
  std::map<int, WandState> wands_;
};

}  // namespace

absl::Status CheckFastrakItems(std::span<const int> items) {
  for (const int item : items) {
    if (WidthOfItem(item)) continue;
    return BadInput("item ", item,
                    " cannot be read. Use 2 (position), 4 (angles), 11 (quaternion), 16 (stylus), "
                    "21 (time), 22 (buttons), 23 (stick), 0 (a space) and 1 (the line's end).");
  }
  if (items.size() < 2 || items.size() > 32 ||
      std::find(items.begin(), items.end(), kLineEndItem) != items.end() - 1) {
    return BadInput("the items must be up to 32, and end with their only 1, as in 2,4,1.");
  }
  return absl::OkStatus();
}

std::unique_ptr<Decoder> MakeFastrakDecoder(std::string origin, FastrakOptions options) {
  return std::make_unique<FastrakDecoder>(std::move(origin), std::move(options));
}

}  // namespace afield
