#include "io/levels/maps/building.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "afield/text.h"
#include "core/base/number_text.h"
#include "io/levels/maps/chunk_builder.h"

namespace afield {
namespace {

constexpr double kStoreyM = 3;
constexpr double kTallestM = 1000;
constexpr double kCanopyThicknessM = 0.3;
constexpr double kFootM = 0.3048;

constexpr auto kLengthUnits = std::to_array<std::pair<std::string_view, double>>({
    {"", 1},
    {"m", 1},
    {"metre", 1},
    {"metres", 1},
    {"meter", 1},
    {"meters", 1},
    {"cm", 0.01},
    {"'", kFootM},
    {"ft", kFootM},
    {"foot", kFootM},
    {"feet", kFootM},
    {"\"", kFootM / 12},
    {"in", kFootM / 12},
});

// "12,5" has a decimal comma, but "1,250" might have either kind.
std::optional<double> NumberInTag(std::string_view text) {
  std::string digits(absl::StripAsciiWhitespace(ForAbseil(text)));
  const size_t comma = digits.find(',');
  if (comma != digits.npos && digits.size() - comma != 4) digits[comma] = '.';
  return ParseFinite(digits);
}

// Reads the first of some tags that has a usable value.
class HeightTags {
 public:
  HeightTags(const MapFeature& feature, Remarks& changed) : feature_(feature), changed_(changed) {}

  std::optional<double> Metres(std::initializer_list<std::string_view> keys) {
    return First(keys, LengthInTag, 1);
  }
  std::optional<double> Storeys(std::initializer_list<std::string_view> keys) {
    return First(keys, NumberInTag, kStoreyM);
  }

 private:
  std::optional<double> First(std::initializer_list<std::string_view> keys,
                              std::optional<double> (*read)(std::string_view), double unit_m) {
    for (const std::string_view key : keys) {
      const std::string_view text = TagOf(feature_.tags, key);
      if (text.empty()) continue;
      const double metres = read(text).value_or(-1) * unit_m;
      if (metres > 0 && metres <= kTallestM) return metres;
      if (metres != 0) changed_.Add(Cat(key, " \"", text, "\" is not understood"), feature_.place);
    }
    return std::nullopt;
  }

  const MapFeature& feature_;
  Remarks& changed_;
};

double UsualHeightM(std::string_view use) {
  for (const std::string_view low : {"carport", "garage", "garages", "greenhouse", "hut", "kiosk",
                                     "outbuilding", "roof", "shed"}) {
    if (use == low) return kStoreyM;
  }
  return 2 * kStoreyM;
}

}  // namespace

std::optional<double> LengthInTag(std::string_view tag) {
  constexpr std::string_view kDigits = "0123456789.,";
  // What word processors make of spaces and of the marks for feet and inches.
  const std::string plain = absl::StrReplaceAll(
      ForAbseil(tag), {{"\u00a0", " "}, {"\u202f", " "}, {"\u2019", "'"}, {"\u201d", "\""}});
  std::string_view text = plain;
  std::optional<double> total_m;
  while (!text.empty()) {
    const size_t unit_at =
        std::min(text.find_first_not_of(kDigits, text.find_first_of(kDigits)), text.size());
    const size_t next_at = std::min(text.find_first_of(kDigits, unit_at), text.size());
    const std::optional<double> number = NumberInTag(text.substr(0, unit_at));
    const std::string name = absl::AsciiStrToLower(
        absl::StripAsciiWhitespace(ForAbseil(text.substr(unit_at, next_at - unit_at))));
    const auto* unit = std::find_if(kLengthUnits.begin(), kLengthUnits.end(),
                                    [&name](const auto& known) { return known.first == name; });
    if (!number || unit == kLengthUnits.end()) return std::nullopt;
    // Only inches may follow another length.
    if (total_m && unit->second != kFootM / 12) return std::nullopt;
    total_m = total_m.value_or(0) + *number * unit->second;
    text.remove_prefix(next_at);
  }
  return total_m;
}

Building MakeBuilding(const MapFeature& feature, Region footprint, Remarks& changed) {
  const std::string_view name = TagOf(feature.tags, "name");
  const std::string_view use = TagOf(feature.tags, "building");
  Building building{name.empty() ? feature.place : std::string(name), feature.place,
                    use.empty() || use == "no", std::move(footprint)};
  HeightTags tags(feature, changed);
  // After OpenStreetMap's keys come those of OSM Buildings, OpenMapTiles, Mapbox and Overture.
  std::optional<double> base_m = tags.Metres(
      {"min_height", "building:min_height", "minheight", "render_min_height", "base_height"});
  if (!base_m) base_m = tags.Storeys({"building:min_level", "minlevel", "min_floor"});
  std::optional<double> top_m =
      tags.Metres({"height", "building:height", "est_height", "render_height"});
  if (!top_m) {
    top_m = tags.Storeys({"building:levels", "levels", "num_floors"});
    if (top_m) {
      *top_m += tags.Metres({"roof:height"}).value_or(tags.Storeys({"roof:levels"}).value_or(0));
    }
  }
  building.base_m = base_m.value_or(0);
  if (top_m && *top_m > building.base_m) {
    building.top_m = *top_m;
  } else {
    building.top_m = building.base_m + UsualHeightM(use);
    changed.Add(Cat("building with no usable height was made ", UsualHeightM(use), " m tall"),
                feature.place);
  }
  const bool is_canopy =
      use == "roof" || use == "carport" || TagOf(feature.tags, "building:part") == "roof";
  if (is_canopy && !base_m) building.base_m = std::max(building.top_m - kCanopyThicknessM, 0.0);
  return building;
}

GeometryChunk Extrude(const Building& building, Remarks& unsupported) {
  ChunkBuilder chunk({building.name, GeometryKind::kReal, {0.74, 0.72, 0.68}});
  const Vec3 base = kUp * building.base_m;
  const Vec3 top = kUp * building.top_m;
  for (const std::vector<Vec3>& border : building.footprint.Borders()) {
    for (size_t i = 1; i < border.size(); ++i) {
      const Vec3 from = border[i - 1];
      const Vec3 to = border[i];
      chunk.AddConvexFace(std::array{from + base, to + base, to + top, from + top});
    }
  }
  const std::vector<std::array<Vec3, 3>> roof = building.footprint.Triangles();
  if (roof.empty()) unsupported.Add("roof that could not be triangulated", building.place);
  for (const auto& [a, b, c] : roof) {
    chunk.AddTriangle(a + top, b + top, c + top);
    if (building.base_m > 0) chunk.AddTriangle(c + base, b + base, a + base);
  }
  return std::move(chunk).Finish();
}

}  // namespace afield
