#include "io/import/file_settings.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "absl/strings/str_split.h"
#include "afield/text.h"
#include "core/base/number_text.h"
#include "core/base/status_macros.h"
#include "core/tracking/device_frame.h"
#include "io/formats/decoder.h"
#include "io/formats/table/table_clock.h"
#include "io/formats/table/table_row.h"
#include "io/formats/words.h"

namespace afield {
namespace {

constexpr Range kOffsetRangeS{-4e9, 4e9};
constexpr Range kRateRangeHz{1e-3, 1e5};

// A setting that is one of a few words.
struct WordSetting {
  std::string_view option;
  std::string_view key;
  bool is_for_importer;  // It goes under "import".
  std::vector<std::string> choices;
  std::string ImportOptions::*typed;
  std::string FileSettings::*read;
};

std::vector<WordSetting> WordSettings(const ImportOptions& options) {
  using O = ImportOptions;
  using S = FileSettings;
  return {
      {"--units", "units", false, {"m", "cm", "mm", "in"}, &O::units, &S::units},
      {"--format", "format", true, ImportFormatNames(options.extra_formats), &O::format,
       &S::format},
      {"--timescale", "timescale", true, {"utc", "gps"}, &O::timescale, &S::timescale},
      {"--time-unit", "time_unit", true, {"s", "ms", "us", "ns"}, &O::time_unit, &S::time_unit},
      {"--quat-order", "quat_order", true, {"xyzw", "wxyz"}, &O::quat_order, &S::quat_order},
      {"--euler",
       "euler",
       true,
       {EulerOrders().begin(), EulerOrders().end()},
       &O::euler,
       &S::euler},
      {"--angle-unit", "angle_unit", true, {"deg", "rad"}, &O::angle_unit, &S::angle_unit},
      {"--epoch", "epoch", true, {EpochNames().begin(), EpochNames().end()}, &O::epoch, &S::epoch},
      {"--dates", "dates", true, {"dmy", "mdy"}, &O::dates, &S::dates},
  };
}

std::vector<std::string> SplitAtCommas(std::string_view text) {
  std::vector<std::string> pieces = absl::StrSplit(ForAbseil(text), ',');
  for (std::string& piece : pieces) piece = std::string(Trimmed(piece));
  return pieces;
}

// From [ROLE=]TOPIC.
absl::StatusOr<RoleChoice> ParseTopic(const std::string& text) {
  const size_t equals = text.find('=');
  RoleChoice choice{text.substr(equals + 1)};
  if (equals != std::string::npos) {
    AFIELD_ASSIGN_OR_RETURN(choice.role, Role::Parse(text.substr(0, equals)));
  }
  return choice;
}

absl::StatusOr<RoleChoice> ParseMapping(const std::string& device, const std::string& role) {
  if (role == "none") return RoleChoice{.name = device, .left_out = true};
  AFIELD_ASSIGN_OR_RETURN(const Role parsed, Role::Parse(role));
  return RoleChoice{device, parsed};
}

absl::Status AddListOptions(const ImportOptions& options, Value& entry) {
  for (const std::string& topic : options.topics) {
    if (const absl::Status status = ParseTopic(topic).status(); !status.ok()) {
      return BadInput("--topic: ", status.message());
    }
    entry["import"]["topic"].Append(topic);
  }
  for (const std::string& list : options.map) {
    for (const std::string& pair : SplitAtCommas(list)) {
      const size_t equals = pair.rfind('=');
      if (equals == std::string::npos) {
        return BadInput("--map: ", Excerpt(pair), " is not DEVICE=ROLE, as in --map left=gun.");
      }
      const absl::Status status = ParseMapping("", pair.substr(equals + 1)).status();
      if (!status.ok()) return BadInput("--map: ", status.message());
      entry["import"]["map"][pair.substr(0, equals)] = pair.substr(equals + 1);
    }
  }
  if (!options.profile.empty()) entry["import"]["profile"] = options.profile;
  if (!options.up.empty()) {
    const std::vector<std::string> parts = SplitAtCommas(options.up);
    Vec3 up;
    if (parts.size() != 3 || !ParseInto(parts[0], up.x) || !ParseInto(parts[1], up.y) ||
        !ParseInto(parts[2], up.z) || !IsFinite(up) || up == Vec3{}) {
      return BadInput("--up: ", Excerpt(options.up),
                      " is no direction. Give X,Y,Z, such as 0,-1,0.");
    }
    entry["import"]["up"] = up;
  }
  if (options.columns.empty()) return absl::OkStatus();
  for (const std::string& name : SplitAtCommas(options.columns)) {
    entry["import"]["columns"].Append(name);
  }
  return absl::OkStatus();
}

// From a list of texts, or one text with commas.
std::vector<std::string> ReadTexts(const ValueReader& reader) {
  if (reader.Peek().text() != nullptr) return SplitAtCommas(reader.Text());
  std::vector<std::string> texts;
  for (const ValueReader& item : reader.Items()) texts.push_back(item.Text());
  return texts;
}

template <typename T>
T OrFail(absl::StatusOr<T> result, const ValueReader& reader) {
  if (result.ok()) return *std::move(result);
  reader.Fail(std::string(result.status().message()));
  return {};
}

}  // namespace

absl::StatusOr<Value> EntryOfOptions(const ImportOptions& options) {
  Value entry = Value::Object{};
  for (const auto& [option, key, typed] : {std::tuple("--axes", "axes", &options.axes),
                                           {"--body-axes", "body_axes", &options.body_axes}}) {
    if (typed->empty()) continue;
    if (const std::string fault = FaultOfAxes(Lowered(*typed)); !fault.empty()) {
      return BadInput(option, ": ", fault);
    }
    entry[key] = Lowered(*typed);
  }
  for (const WordSetting& setting : WordSettings(options)) {
    const std::string word =
        setting.key == "format" ? options.format : Lowered(options.*setting.typed);
    if (word.empty()) continue;
    if (std::count(setting.choices.begin(), setting.choices.end(), word) == 0) {
      return BadInput(setting.option, ": ", Excerpt(word), " is not known. ",
                      SuggestName(word, setting.choices));
    }
    // Whether a file takes the option's timescale depends on what the file says.
    if (setting.key == "timescale") continue;
    (setting.is_for_importer ? entry["import"] : entry)[setting.key] = word;
  }
  if (!(options.max_gap_s > 0)) return BadInput("--max-gap: give a number of seconds above 0.");
  if (!(std::abs(options.time_offset_s.value_or(0)) <= kOffsetRangeS.max)) {
    return BadInput("--time-offset: give a number of seconds, up to ", kOffsetRangeS.max, ".");
  }
  if (const std::optional<double> hz = options.rate_hz) {
    if (!(*hz >= kRateRangeHz.min && *hz <= kRateRangeHz.max)) {
      return BadInput("--rate: give samples a second, from ", kRateRangeHz.min, " to ",
                      kRateRangeHz.max, ".");
    }
    entry["import"]["rate_hz"] = *hz;
  }
  AFIELD_RETURN_IF_ERROR(AddListOptions(options, entry));
  return entry;
}

absl::StatusOr<FileSettings> ReadFileSettings(const Value& entry, std::string_view name,
                                              const ImportOptions& options) {
  Value ours = Value::Object{};
  for (const char* key : {"role", "units", "axes", "body_axes", "import"}) {
    if (const Value* value = entry.Find(key)) ours[key] = *value;
  }
  const ValueReader stream(ours, Cat("the rig's entry for ", name));
  const ValueReader import = stream["import"];
  FileSettings settings{std::string(name)};
  // The core checks it.
  if (const Value* scale = entry.Find("scale");
      scale != nullptr && scale->number() != nullptr && *scale->number() > 0) {
    settings.scale = *scale->number();
  }
  for (const WordSetting& setting : WordSettings(options)) {
    const ValueReader word = (setting.is_for_importer ? import : stream)[setting.key];
    if (word.present()) settings.*setting.read = setting.choices[word.Choice(setting.choices)];
  }
  settings.axes = ReadAxes(stream["axes"], "");
  settings.body_axes = ReadAxes(stream["body_axes"], "");
  if (const ValueReader role = stream["role"]; role.present()) {
    settings.role = OrFail(Role::Parse(role.Text()), role);
  }
  settings.time_offset = Seconds(import["time_offset_s"].NumberOr(0, kOffsetRangeS));
  if (import["rate_hz"].present()) settings.rate_hz = import["rate_hz"].Number(kRateRangeHz);
  settings.profile = import["profile"].TextOr("");
  if (!settings.format.empty() &&
      std::ranges::count(BuiltInProfiles(), settings.format, &TableProfile::name) > 0)
    settings.profile = settings.format;
  if (!settings.profile.empty()) settings.format = "profile";
  if (import["up"].present()) settings.up = import["up"].Vector();
  settings.is_placed =
      settings.up || entry.Find("origin") != nullptr || entry.Find("mount") != nullptr;
  settings.columns = ReadTexts(import["columns"]);
  for (const std::string& topic : ReadTexts(import["topic"])) {
    settings.topics.push_back(OrFail(ParseTopic(topic), import["topic"]));
  }
  for (const auto& [device, role] : import["map"].Members()) {
    settings.map.push_back(OrFail(ParseMapping(device, role.Text()), role));
  }
  AFIELD_RETURN_IF_ERROR(stream.Finish());
  return settings;
}

}  // namespace afield
