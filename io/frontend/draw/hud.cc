#include "io/frontend/draw/hud.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "afield/text.h"

namespace afield::frontend {
namespace {

// Black, so that a see-through display shows nothing there.
constexpr Colour kPanel{0, 0, 0, 0.6};
constexpr Colour kLettering{1, 1, 1};
constexpr Colour kLabel{0.6, 0.9, 1};
constexpr Colour kGood{0.3, 1, 0.4};
constexpr Colour kCaution{1, 0.9, 0.2};
constexpr Colour kAlarm{1, 0.25, 0.2};

// The size of the smallest lettering's dots, in pixels.
int DotFor(PictureSize pane) { return std::max(1, std::min(pane.width / 400, pane.height / 270)); }

std::string Shouted(const std::string& text) {
  return absl::AsciiStrToUpper(absl::StrReplaceAll(text, {{"_", " "}}));
}

// Sets things of these widths from left to right, and gives each its row and its left edge.
std::vector<std::pair<int, int>> Flow(const std::vector<int>& widths, int margin, int gap,
                                      int room) {
  std::vector<std::pair<int, int>> places;
  int row = 0;
  int left = margin;
  for (const int width : widths) {
    if (left > margin && left + width > room - margin) {
      ++row;
      left = margin;
    }
    places.emplace_back(row, left);
    left += width + gap;
  }
  return places;
}

void DrawCross(ImagePoint place, int arm, int thickness, const Colour& colour, Sheet& sheet) {
  const int x = static_cast<int>(std::lround(place.x - thickness / 2.0));
  const int y = static_cast<int>(std::lround(place.y - thickness / 2.0));
  const int gap = std::max(arm / 3, 2 * thickness);
  const auto bars = [&](int rim, const Colour& paint) {
    const auto bar = [&](int left, int top, int width, int height) {
      sheet.Fill(left - rim, top - rim, width + 2 * rim, height + 2 * rim, paint);
    };
    bar(x, y, thickness, thickness);
    bar(x - gap - arm + thickness, y, arm, thickness);
    bar(x + gap, y, arm, thickness);
    bar(x, y - gap - arm + thickness, thickness, arm);
    bar(x, y + gap, thickness, arm);
  };
  bars(1, kPanel);
  bars(0, colour);
}

void DrawCrosshair(const Snapshot& snapshot, const Frustum& frustum, Sheet& sheet) {
  constexpr double kAimedAtM = 50;
  const std::optional<ImagePoint> place =
      frustum.PlaceOf(snapshot.viewpoint.world_from_head * (kForward * kAimedAtM));
  if (!place || place->x < 0 || place->x > 1 || place->y < 0 || place->y > 1) return;
  const auto [width, height] = sheet.size();
  DrawCross({place->x * width, place->y * height}, std::min(width, height) / 24,
            std::max(2, DotFor(sheet.size())), kCaution, sheet);
}

void DrawRadarFrame(Sheet& sheet) {
  const auto [left, top, width, height] = RadarRectangle(sheet.size());
  const int dot = DotFor(sheet.size());
  sheet.Fill(left - dot, top - dot, width + 2 * dot, dot, kGood);
  sheet.Fill(left - dot, top + height, width + 2 * dot, dot, kGood);
  sheet.Fill(left - dot, top, dot, height, kGood);
  sheet.Fill(left + width, top, dot, height, kGood);
  sheet.Fill(left, top, Sheet::WidthOf("GUN", dot) + 3 * dot, Sheet::kLineDots * dot, kPanel);
  sheet.Write(left + 2 * dot, top + 2 * dot, dot, "GUN", kGood);
  DrawCross({left + width / 2.0, top + height / 2.0}, height / 12, dot, kGood, sheet);
}

// Each part of the bar is drawn upward from `bottom`, unless it would crowd out the view.
// This one returns its top.
int DrawReadout(const Readout& readout, int bottom, Sheet& sheet) {
  std::vector<std::pair<std::string, Colour>> words;
  if (readout.recording) words.emplace_back("REC", kAlarm);
  if (!readout.caption.empty()) words.emplace_back(readout.caption, kLettering);
  for (std::string& text : DescribeTracking(readout)) words.emplace_back(std::move(text), kLabel);
  if (readout.head) words.back().second = readout.head->tracked() ? kGood : kAlarm;
  if (words.empty()) return bottom;
  const int dot = DotFor(sheet.size());
  std::vector<int> widths;
  widths.reserve(words.size());
  for (const auto& word : words) widths.push_back(Sheet::WidthOf(word.first, dot));
  const auto places = Flow(widths, 6 * dot, 9 * dot, sheet.size().width);
  const int top = bottom - ((places.back().first + 1) * Sheet::kLineDots + 2) * dot;
  if (bottom - top > sheet.size().height / 5) return bottom;
  sheet.Fill(0, top, sheet.size().width, bottom - top, kPanel);
  for (size_t i = 0; i < words.size(); ++i) {
    sheet.Write(places[i].second, top + (2 + places[i].first * Sheet::kLineDots) * dot, dot,
                words[i].first, words[i].second);
  }
  return top;
}

void DrawStatus(const std::vector<HudItem>& hud, int bottom, Sheet& sheet) {
  const int dot = DotFor(sheet.size());
  const int big =
      std::min(sheet.size().width, sheet.size().height) <= 400 ? dot : dot + (dot + 1) / 2;
  // Numbers are large, and words small enough to keep the bar to one row.
  const auto dot_of = [&](const HudItem& item) { return item.text.size() > 5 ? dot : big; };
  std::vector<const HudItem*> items;
  std::vector<int> widths;
  for (const HudItem& item : hud) {
    if (item.kind != HudItem::Kind::kStatus) continue;
    items.push_back(&item);
    widths.push_back(
        std::max({Sheet::WidthOf(Shouted(item.label), dot),
                  Sheet::WidthOf(Shouted(item.text), dot_of(item)), item.fill ? 34 * dot : 0}));
  }
  if (items.empty()) return;
  const auto places = Flow(widths, 6 * dot, 10 * dot, sheet.size().width);
  const int row_height = 17 * dot + 8 * big;
  const int top = bottom - (places.back().first + 1) * row_height;
  if (bottom - top > sheet.size().height / 4) return;
  sheet.Fill(0, top, sheet.size().width, bottom - top, kPanel);
  for (size_t i = 0; i < items.size(); ++i) {
    const int left = places[i].second;
    const int y = top + places[i].first * row_height + 3 * dot;
    sheet.Write(left, y, dot, Shouted(items[i]->label), kLabel);
    const int own = dot_of(*items[i]);
    sheet.Write(left, y + 9 * dot + 7 * (big - own), own, Shouted(items[i]->text), kLettering);
    if (!items[i]->fill) continue;
    const double fill = *items[i]->fill > 0 ? std::min(*items[i]->fill, 1.0) : 0;
    const int gauge_top = y + 10 * dot + 8 * big;
    sheet.Fill(left, gauge_top, widths[i], 3 * dot, {1, 1, 1, 0.25});
    sheet.Fill(left, gauge_top, static_cast<int>(widths[i] * fill), 3 * dot,
               fill > 0.5   ? kGood
               : fill > 0.2 ? kCaution
                            : kAlarm);
  }
}

// Centred and wrapped. Returns the top of what comes next.
// As many as fit in the upper half, and then how many more there are.
void DrawWatch(const std::vector<std::string>& lines, Sheet& sheet) {
  const int dot = DotFor(sheet.size());
  const int step = Sheet::kLineDots * dot;
  const auto room = static_cast<size_t>(sheet.size().height / 2 / step);
  for (size_t i = 0; i < lines.size() && i <= room; ++i) {
    const std::string line = i < room ? lines[i] : Cat("and ", lines.size() - room, " more");
    const int top = static_cast<int>(i) * step;
    sheet.Fill(0, top, Sheet::WidthOf(line, dot) + 4 * dot, step, kPanel);
    sheet.Write(2 * dot, top + 2 * dot, dot, line, kLabel);
  }
}

int DrawMessage(const std::string& text, const Colour& colour, int top, Sheet& sheet) {
  const int dot = DotFor(sheet.size());
  const int room = sheet.size().width - 12 * dot;
  std::vector<std::string> lines(1);
  for (const absl::string_view word : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
    if (Sheet::WidthOf(Cat(lines.back(), word), dot) > room) lines.emplace_back();
    absl::StrAppend(&lines.back(), word, " ");
  }
  for (const std::string& line : lines) {
    const int width = Sheet::WidthOf(line, dot);
    const int left = (sheet.size().width - width) / 2;
    sheet.Fill(left - 3 * dot, top, width + 3 * dot, 13 * dot, kPanel);
    sheet.Write(left, top + 3 * dot, dot, line, colour);
    top += 13 * dot;
  }
  return top + dot;
}

}  // namespace

Rectangle RadarRectangle(PictureSize pane) {
  const int height = std::min(pane.height * 3 / 10, pane.width * 9 / 40);
  const int width = height * 4 / 3;
  const int margin = 5 * DotFor(pane);
  return {pane.width - width - margin, margin, width, height};
}

std::vector<std::string> DescribeTracking(const Readout& readout) {
  if (!readout.head) return {};
  const TrackedPose& head = *readout.head;
  const Vec3 at_m = head.world_from_body.position_m;
  const long bearing_deg = std::lround(450 - Degrees(Yaw(head.world_from_body.orientation))) % 360;
  std::string tracking = Cat("tracking ", NameOf(head.quality));
  if (head.tracked() && head.position_sigma_m >= 0.05) {
    absl::StrAppendFormat(&tracking, " %.1f m", head.position_sigma_m);
  }
  return {readout.place
              ? absl::StrFormat("%.6f, %.6f", readout.place->lat_deg, readout.place->lon_deg)
              : absl::StrFormat("%.1f, %.1f, %.1f m", at_m.x, at_m.y, at_m.z),
          absl::StrFormat("heading %03d", bearing_deg), tracking};
}

Sheet HudFor(const Snapshot& snapshot, const Pane& pane) {
  Sheet sheet({pane.rectangle.width, pane.rectangle.height});
  const auto [width, height] = sheet.size();
  const std::vector<HudItem>& hud = snapshot.scene.hud;
  for (const HudItem& item : hud) {
    if (item.kind == HudItem::Kind::kCrosshair) DrawCrosshair(snapshot, pane.frustum, sheet);
  }
  if (!pane.first_screen) return sheet;
  if (snapshot.gun) DrawRadarFrame(sheet);
  const Readout& readout = snapshot.readout;
  int bottom = height;
  if (readout.progress) {
    const int thickness = 3 * DotFor(sheet.size());
    bottom -= thickness;
    sheet.Fill(0, bottom, width, thickness, {0, 0, 0, 0.8});
    sheet.Fill(0, bottom, static_cast<int>(width * *readout.progress), thickness, kLabel);
    for (const double place : readout.bookmarks) {
      sheet.Fill(static_cast<int>((width - thickness) * place), bottom, thickness, thickness,
                 kCaution);
    }
  }
  DrawStatus(hud, DrawReadout(readout, bottom, sheet), sheet);
  DrawWatch(readout.watched, sheet);
  int top = height / 8;
  if (!readout.notice.empty()) top = DrawMessage(readout.notice, kLettering, top, sheet);
  for (const HudItem& item : hud) {
    if (item.kind == HudItem::Kind::kMessage) top = DrawMessage(item.text, kCaution, top, sheet);
  }
  return sheet;
}

}  // namespace afield::frontend
