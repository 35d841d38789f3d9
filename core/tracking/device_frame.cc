#include "core/tracking/device_frame.h"

#include <utility>
#include <vector>

#include "afield/text.h"

namespace afield {
namespace {

constexpr std::pair<std::string_view, std::string_view> kNamedAxes[] = {
    {"enu", "rfu"},   {"ned", "frd"},    {"opengl", "rub"},
    {"unity", "ruf"}, {"unreal", "fru"}, {"camera", "rdf"}};

// Each letter that points east, north or up, and its opposite.
constexpr std::array<std::string_view, 3> kOpposedLetters{"rl", "fb", "ud"};

}  // namespace

std::string_view AxisLetters(std::string_view axes) {
  for (const auto& [name, letters] : kNamedAxes) {
    if (name == axes) return letters;
  }
  for (const std::string_view opposed : kOpposedLetters) {
    if (axes.size() != 3 || axes.find_first_of(opposed) == std::string_view::npos) return {};
  }
  return axes;
}

std::string FaultOfAxes(std::string_view axes) {
  if (!AxisLetters(axes).empty()) return {};
  std::vector<std::string> names;
  for (const auto& named : kNamedAxes) names.emplace_back(named.first);
  return Cat("\"", axes, "\" is not known. ", SuggestName(axes, names),
             " Or say where x, y and z point with one each of f or b, l or r, and u or d, as in "
             "\"rdf\".");
}

std::string_view UsualBodyAxes(std::string_view axes) {
  return axes == "enu" ? "flu" : AxisLetters(axes);
}

Vec3 RawToward(std::string_view axes, char direction) {
  const std::string_view letters = AxisLetters(axes);
  const size_t axis =
      letters.find_first_of(kOpposedLetters[std::string_view("rfu").find(direction)]);
  const double sign = letters[axis] == direction ? 1 : -1;
  return {axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0};
}

std::string ReadAxes(const ValueReader& reader, std::string_view fallback) {
  std::string axes = reader.TextOr(fallback);
  if (reader.Peek().text() == nullptr) return std::string(fallback);
  const std::string fault = FaultOfAxes(axes);
  if (fault.empty()) return axes;
  reader.Fail(fault);
  return std::string(fallback);
}

DeviceFrame::DeviceFrame(std::string_view axes, std::string_view body_axes, double metres_per_unit)
    : metres_per_unit_(metres_per_unit) {
  const std::string_view letters = AxisLetters(axes);
  for (size_t i = 0; i < 3; ++i) {
    source_[i] = static_cast<uint8_t>(letters.find_first_of(kOpposedLetters[i]));
    reversed_[i] = letters[source_[i]] != kOpposedLetters[i][0];
  }
  is_left_handed_ = Dot(Cross(Direction(kForward), Direction(kLeft)), Direction(kUp)) < 0;
  const std::string_view body = body_axes.empty() ? UsualBodyAxes(axes) : body_axes;
  const Quat aimed = Quat::Between(kForward, Direction(RawToward(body, 'f')));
  const Vec3 up = Inverse(aimed) * Direction(RawToward(body, 'u'));
  sensor_from_body_ = aimed * Quat::FromAxisAngle(kForward, Atan2(-up.y, up.z));
}

Vec3 DeviceFrame::Direction(Vec3 raw) const {
  const std::array<double, 3> parts{raw.x, raw.y, raw.z};
  const auto along = [&](size_t i) {
    return reversed_[i] ? -parts[source_[i]] : parts[source_[i]];
  };
  return {along(0), along(1), along(2)};
}

Quat DeviceFrame::Orientation(const Quat& raw) const {
  const Vec3 axis = Spin({raw.x, raw.y, raw.z});
  return OfBody(Normalized(Quat{axis.x, axis.y, axis.z, raw.w}));
}

Pose DeviceFrame::Relative(const Pose& raw) const {
  return Pose{{}, Inverse(sensor_from_body_)} *
         Pose{Position(raw.position_m), Orientation(raw.orientation)};
}

}  // namespace afield
