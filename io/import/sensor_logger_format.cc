// The export of the Sensor Logger app: a table for each sensor, all on one clock. Their columns are
// all called x, y and z, so only a file's name says what it measures.
#include <algorithm>
#include <utility>

#include "absl/strings/str_join.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/base/input_file.h"
#include "io/formats/words.h"
#include "io/import/import_format.h"

namespace afield {
namespace {

struct PhoneSensor {
  std::string_view file;
  std::string_view device;
  char quantity = 0;  // The letter that its x, y and z take.
};

// Accelerometer.csv has gravity taken out, which leaves nothing to find the vertical by.
constexpr PhoneSensor kLocation{"location.csv", "location"};
constexpr PhoneSensor kGyroscope{"gyroscope.csv", "imu", 'g'};
constexpr PhoneSensor kTotalAcceleration{"totalacceleration.csv", "imu", 'a'};
constexpr PhoneSensor kGravity{"gravity.csv", "imu", 'a'};
constexpr PhoneSensor kMagnetometer{"magnetometer.csv", "imu", 'm'};
constexpr PhoneSensor kOrientation{"orientation.csv", "orientation"};

class PhoneExport {
 public:
  explicit PhoneExport(const Probe& probe) {
    const size_t slash = probe.path.rfind('/');
    folder_ = probe.is_folder ? probe.path + (probe.path.ends_with('/') ? "" : "/")
                              : probe.path.substr(0, slash + 1);
    names_ = probe.is_folder ? probe.entries : std::vector{probe.path.substr(slash + 1)};
  }

  // Empty if there is no such file, or it has no room for a row: a sensor that gave nothing.
  std::string PathOf(std::string_view file) const {
    for (const std::string& name : names_) {
      if (Lowered(name) != file) continue;
      const absl::StatusOr<InputFile> opened = InputFile::Open(folder_ + name);
      const absl::StatusOr<std::string> small = ReadWholeFile(folder_ + name, 512);
      const bool is_bare = small.ok() && small->find_first_of("0123456789") == std::string::npos;
      return opened.ok() && is_bare ? "" : folder_ + name;
    }
    return {};
  }
  bool Has(const PhoneSensor& sensor) const { return !PathOf(sensor.file).empty(); }

  // Raw readings win over the phone's own estimate, if there are enough of them.
  std::vector<PhoneSensor> Sensors() const {
    std::vector<PhoneSensor> sensors = {kLocation, kOrientation};
    const PhoneSensor& vertical = Has(kTotalAcceleration) ? kTotalAcceleration : kGravity;
    if (!Has(kOrientation) || (Has(kGyroscope) && Has(vertical))) {
      sensors = {kLocation, vertical, kMagnetometer, kGyroscope};
    }
    std::erase_if(sensors, [this](const PhoneSensor& sensor) { return !Has(sensor); });
    return sensors;
  }

  // An iPhone reports the opposite of specific force, unless the app standardises it.
  bool NegatesAcceleration() const {
    const std::string metadata =
        Lowered(ReadWholeFile(folder_ + "Metadata.csv", 1 << 16).value_or(""));
    std::vector<std::string> cells = WordsOf(metadata);
    const auto has = [&cells](const char* word) {
      return std::count(cells.begin(), cells.end(), word) > 0;
    };
    return has("ios") && !(has("standardisation") && has("true"));
  }

  std::vector<std::string> Unused(const std::vector<InputPart>& parts) const {
    std::vector<std::string> unused = names_;
    std::erase_if(unused, [&](const std::string& name) {
      return !Lowered(name).ends_with(".csv") || Lowered(name) == "metadata.csv" ||
             std::any_of(parts.begin(), parts.end(),
                         [&](const InputPart& part) { return part.path == folder_ + name; });
    });
    return unused;
  }

 private:
  std::string folder_;  // Empty, or ending in a slash.
  std::vector<std::string> names_;
};

bool IsSensorLogger(const Probe& probe) {
  if (probe.is_folder) return !PhoneExport(probe).Sensors().empty();
  const std::string start = Lowered(std::string_view(probe.text).substr(0, 300));
  const std::vector<std::string> words = WordsOf(start);
  const std::vector<std::string> bare_axes = {"seconds", "elapsed", "z", "y", "x"};
  return std::search(words.begin(), words.end(), bare_axes.begin(), bare_axes.end()) !=
             words.end() ||
         (start.find("seconds_elapsed") != std::string::npos &&
          !PhoneExport(probe).Sensors().empty());
}

absl::StatusOr<OpenedInput> OpenSensorLogger(const Probe& probe, const FileSettings& settings) {
  OpenedInput input{.format = "sensor-logger", .description = "Sensor Logger export"};
  const PhoneExport phone(probe);
  // Its columns can be named instead.
  const bool is_named = !probe.is_folder && !settings.columns.empty();
  for (const PhoneSensor& sensor : is_named ? std::vector{PhoneSensor{}} : phone.Sensors()) {
    TableOptions options = TableOptionsOf(settings);
    if (!is_named) options.columns.clear();
    const char* sign = sensor.quantity == 'a' && phone.NegatesAcceleration() ? "-" : "";
    for (const char* axis : {"x", "y", "z"}) {
      if (sensor.quantity == 0) break;
      options.columns.push_back(Cat(axis, "=", sign, std::string(1, sensor.quantity), axis));
    }
    AFIELD_ASSIGN_OR_RETURN(InputPart part,
                            TablePart(is_named ? probe.path : phone.PathOf(sensor.file), options));
    if (probe.is_folder) part.device = sensor.device;
    input.parts.push_back(std::move(part));
  }
  if (input.parts.empty()) {
    return BadInput(probe.path,
                    ": it is from Sensor Logger, but is not its Location, Gyroscope, "
                    "TotalAcceleration, Gravity, Magnetometer or Orientation.csv. Name the whole "
                    "folder, with the files as the app named them.");
  }
  if (const std::vector<std::string> unused = phone.Unused(input.parts); !unused.empty()) {
    input.warnings.push_back(
        Cat(probe.path, ": ignored files: ", absl::StrJoin(unused, ", "), "."));
  }
  return input;
}

}  // namespace

constinit const ImportFormat kSensorLoggerFormat{"sensor-logger", IsSensorLogger, OpenSensorLogger};

}  // namespace afield
