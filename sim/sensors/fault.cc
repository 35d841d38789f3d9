#include "sim/sensors/fault.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "absl/strings/ascii.h"
#include "afield/math.h"
#include "afield/text.h"
#include "afield/value.h"
#include "core/base/status_macros.h"
#include "sim/sensors/random_faults.h"
#include "sim/sensors/spec_parts.h"

namespace afield {
namespace {

constexpr std::array<FaultUnit, 3> kLengthUnits{{{"mm", 1e-3}, {"cm", 1e-2}, {"m", 1}}};
constexpr std::array<FaultUnit, 1> kAngleUnits{{{"deg", Radians(1)}}};
constexpr std::array<FaultUnit, 1> kDriftUnits{{{"ppm", 1e-6}}};

// What may follow a kind's name.
struct FaultForm {
  std::string_view name;
  FaultKind kind = FaultKind::kLoss;
  double usual_chance = 1;  // With neither a chance nor a window.
  std::span<const FaultUnit> units{};
  Range sizes{};
  std::string_view usual_size{};
  std::string_view valid_sizes{};
};

constexpr std::array<FaultForm, 10> kFaultForms{{
    {"loss", FaultKind::kLoss, 0.1},
    {"delay", FaultKind::kDelay, 1, kDurationUnits, {0, 60}, "100ms", "0ms to 60s"},
    {"duplicate", FaultKind::kDuplicate, 0.1},
    {"reorder", FaultKind::kReorder, 0.1},
    {"clock_step", FaultKind::kClockStep, 1, kDurationUnits, {-1e9, 1e9}, "1s", "-1e9s to 1e9s"},
    {"clock_drift", FaultKind::kClockDrift, 1, kDriftUnits, {-1, 1}, "200ppm", "-1e6ppm to 1e6ppm"},
    {"freeze", FaultKind::kFreeze, 0.1},
    {"leap", FaultKind::kLeap, 0.01, kLengthUnits, {0, 1e6}, "10m", "0mm to 1e6m"},
    {"nan", FaultKind::kNan, 0.01},
    {"magnet",
     FaultKind::kMagnet,
     1,
     kAngleUnits,
     {Radians(-80.001), Radians(80.001)},
     "30deg",
     "-80deg to 80deg"},
}};

absl::StatusOr<FaultForm> FindForm(std::string_view name) {
  std::string known;
  for (const FaultForm& form : kFaultForms) {
    if (form.name == name) return form;
    known += Cat(form.name, ", ");
  }
  return BadInput("there is no fault \"", name, "\". Use one of ", known,
                  "or the word random by itself.");
}

// Reads what follows the "=", which is a size, a chance, or both.
absl::Status ReadAmounts(const FaultForm& form, std::optional<std::string_view> amounts,
                         Fault& fault) {
  std::optional<std::string_view> chance = amounts;
  if (!form.units.empty()) {
    std::string_view size = amounts.value_or(form.usual_size);
    chance = CutAt("/", size);
    if (!chance && size.ends_with('%')) chance = std::exchange(size, form.usual_size);
    const std::optional<double> value = ReadQuantity(size, form.units, form.sizes);
    if (!value) {
      return BadInput("\"", size, "\" is not a size for ", form.name, ". Give one from ",
                      form.valid_sizes, ", with its unit, as in ", form.name, "=", form.usual_size,
                      ".");
    }
    fault.size = *value;
  }
  if (!chance) return absl::OkStatus();
  if (form.kind == FaultKind::kClockDrift) {
    return BadInput(
        "a drift has no chance. Give a window instead, as in clock_drift=200ppm@0..60.");
  }
  const std::optional<double> value = ReadQuantity(*chance, kChanceUnits, {0, 1});
  if (!value) return BadInput("\"", *chance, "\" is not a chance. Give 0% to 100%, or 0 to 1.");
  fault.chance = *value;
  return absl::OkStatus();
}

absl::StatusOr<Fault> ReadFault(std::string_view text) {
  Fault fault{.text = std::string(text)};
  if (const std::optional<std::string_view> rest = CutAt(":", text)) {
    if (FindForm(text).ok())
      return BadInput("a colon follows a role. Write ", text, "=", *rest, ".");
    AFIELD_ASSIGN_OR_RETURN(fault.role, Role::Parse(text));
    text = *rest;
  }
  const std::string lower_case = absl::AsciiStrToLower(ForAbseil(text));
  text = lower_case;
  const std::optional<std::string_view> window = CutAt("@", text);
  const std::optional<std::string_view> amounts = CutAt("=", text);
  AFIELD_ASSIGN_OR_RETURN(const FaultForm form, FindForm(text));
  fault.kind = form.kind;
  fault.chance = window ? 1 : form.usual_chance;
  AFIELD_RETURN_IF_ERROR(ReadAmounts(form, amounts, fault));
  if (window) {
    AFIELD_ASSIGN_OR_RETURN(fault.window, ReadWindow(*window));
  }
  return fault;
}

}  // namespace

bool FaultWindow::Contains(Time time) const {
  if (time < from) return false;
  if (!to) return true;
  const Duration since = time - from;
  return (every ? Duration{since.ns % every->ns} : since) < *to - from;
}

Duration FaultWindow::OpenFor(Time time) const {
  const Duration since = std::max(time - from, Duration{});
  if (!to) return since;
  const Duration length = *to - from;
  if (!every) return std::min(since, length);
  return {since.ns / every->ns * length.ns + std::min(since.ns % every->ns, length.ns)};
}

bool Fault::IsOpen(Time time) const {
  return time >= begins && (!ends || time < *ends) && window.Contains(time);
}

Duration Fault::OpenFor(Time time) const {
  return window.OpenFor(std::max(begins, std::min(time, ends.value_or(time)))) -
         window.OpenFor(begins);
}

absl::StatusOr<std::vector<Fault>> ParseFaults(std::string_view spec, uint64_t seed) {
  std::vector<Fault> faults;
  for (std::optional<std::string_view> rest = spec; rest;) {
    std::string_view part = WithoutSpaces(*rest);
    rest = CutAt(",", part);
    const std::string word = absl::AsciiStrToLower(ForAbseil(part));
    if (word.empty() || word == "none") continue;
    if (word == "random") {
      AFIELD_ASSIGN_OR_RETURN(std::vector<Fault> picked, ParseFaults(RandomFaultSpec(seed), seed));
      for (Fault& fault : picked) fault.applied = nullptr;
      faults.insert(faults.end(), picked.begin(), picked.end());
      continue;
    }
    absl::StatusOr<Fault> fault = ReadFault(part);
    if (!fault.ok()) return BadInput("fault \"", part, "\": ", fault.status().message());
    faults.push_back(*std::move(fault));
  }
  return faults;
}

absl::Status CheckFaultsApplied(const std::vector<Fault>& faults, std::span<const Role> roles,
                                Time end) {
  for (const Fault& fault : faults) {
    if (fault.applied == nullptr || *fault.applied) continue;
    std::string why =
        "It has no size or no chance, or no reading that it can spoil came in its time.";
    if (fault.window.from >= end) why = Cat("The run ends at ", end.seconds(), " s.");
    if (fault.role && std::find(roles.begin(), roles.end(), *fault.role) == roles.end()) {
      std::vector<std::string> names;
      for (const Role& role : roles) names.push_back(role.ToString());
      why = Cat("No stream has the role ", fault.role->ToString(), ". ",
                SuggestName(fault.role->ToString(), names));
    }
    return BadInput("the fault \"", fault.text, "\" touched nothing, so it tested nothing. ", why);
  }
  return absl::OkStatus();
}

std::string FaultSpecOf(const std::vector<Fault>& faults) {
  std::string spec;
  for (const Fault& fault : faults) spec += Cat(spec.empty() ? "" : ",", fault.text);
  return spec.empty() ? "none" : spec;
}

}  // namespace afield
