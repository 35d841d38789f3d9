#include "harness/console/flags.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "afield/text.h"
#include "afield/time.h"
#include "core/base/number_text.h"
#include "core/base/status_macros.h"

namespace afield {
namespace {

absl::Status ParseNumber(const std::string& text, Range range, double& number) {
  if (ParseInto(text, number) && number >= range.min && number <= range.max) {
    return absl::OkStatus();
  }
  return BadInput("\"", text, "\" is not a number from ", range.min, " to ", range.max,
                  ". Write it with a decimal point and no unit.");
}

}  // namespace

absl::Status ParseInteger(const std::string& text, Range range, int64_t& number) {
  const int64_t min = SaturatingCast(range.min);
  const int64_t max = SaturatingCast(range.max);
  if (ParseInto(text, number) && number >= min && number <= max) return absl::OkStatus();
  return BadInput("\"", text, "\" is not a whole number from ", min, " to ", max, ".");
}

Flag& Flags::Custom(std::string names, std::string value_name, std::string help,
                    std::function<absl::Status(const std::string&)> take) {
  list_.push_back({std::move(names), std::move(value_name), std::move(help), std::move(take)});
  return list_.back();
}

Flag& Flags::Switch(std::string names, bool& on, std::string help) {
  return Custom(std::move(names), "", std::move(help), [&on](const std::string& /*value*/) {
    on = true;
    return absl::OkStatus();
  });
}

Flag& Flags::Text(std::string names, std::string value_name, std::string& text, std::string help) {
  return Custom(std::move(names), std::move(value_name), std::move(help),
                [&text](const std::string& value) {
                  text = value;
                  return value.empty() ? BadInput("is empty. Give it a value.") : absl::OkStatus();
                });
}

Flag& Flags::Texts(std::string names, std::string value_name, std::vector<std::string>& texts,
                   std::string help) {
  Flag& flag = Custom(std::move(names), std::move(value_name), std::move(help),
                      [&texts](const std::string& value) {
                        texts.push_back(value);
                        return absl::OkStatus();
                      });
  flag.repeated = true;
  return flag;
}

Flag& Flags::Choice(std::string names, std::vector<std::string> choices, std::string& choice,
                    std::string help) {
  std::string value_name = absl::StrJoin(choices, "|");
  return Custom(std::move(names), std::move(value_name), std::move(help),
                [&choice, choices = std::move(choices)](const std::string& value) {
                  choice = value;
                  if (std::find(choices.begin(), choices.end(), value) != choices.end()) {
                    return absl::OkStatus();
                  }
                  return BadInput("\"", value, "\" is not known. ", SuggestName(value, choices));
                });
}

Flag& Flags::Number(std::string names, std::string value_name, Range range, double& number,
                    std::string help) {
  return Custom(
      std::move(names), std::move(value_name), std::move(help) + Cat(" Default: ", number, "."),
      [&number, range](const std::string& text) { return ParseNumber(text, range, number); });
}

Flag& Flags::Number(std::string names, std::string value_name, Range range,
                    std::optional<double>& number, std::string help) {
  return Custom(std::move(names), std::move(value_name), std::move(help),
                [&number, range](const std::string& text) {
                  return ParseNumber(text, range, number.emplace());
                });
}

Flag& Flags::Integer(std::string names, Range range, int64_t& number, std::string help) {
  return Custom(
      std::move(names), "N", std::move(help) + Cat(" Default: ", number, "."),
      [&number, range](const std::string& text) { return ParseInteger(text, range, number); });
}

Flag& Flags::Place(std::string names, std::optional<Geodetic>& place, std::string help) {
  return Custom(std::move(names), "LAT,LON", std::move(help), [&place](const std::string& text) {
    const size_t comma = text.find(',');
    place.emplace();
    if (comma != std::string::npos &&
        ParseNumber(text.substr(0, comma), {-90, 90}, place->lat_deg).ok() &&
        ParseNumber(text.substr(comma + 1), {-180, 180}, place->lon_deg).ok()) {
      return absl::OkStatus();
    }
    return BadInput("\"", text, "\" is not a place. Give latitude and longitude in degrees, ",
                    "south and west negative, as in -34.81,138.62.");
  });
}

void Flags::Trace(std::string& path) { Text("TRACE", "FILE", path, "The trace.").required = true; }

void Flags::Writes(std::string value_name, Output& output, std::string help, bool optional) {
  Text("-o,--output", std::move(value_name), output.path, std::move(help)).required = !optional;
  Force(output.force);
}

void Flags::Force(bool& force) {
  Switch("--force", force,
         "Replace a file that afield could not write again, such as a recording.");
}

void Flags::Seed(uint64_t& seed) {
  Custom("--seed", "N", Cat("Settles everything random. Default: ", seed, "."),
         [&seed](const std::string& text) {
           int64_t number = 0;
           AFIELD_RETURN_IF_ERROR(ParseInteger(text, kSeedRange, number));
           seed = static_cast<uint64_t>(number);
           return absl::OkStatus();
         });
}

}  // namespace afield
