#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/calibrate/calibration.h"
#include "harness/console/subcommand.h"
#include "io/base/input_file.h"
#include "io/base/json.h"
#include "io/base/output_file.h"
#include "io/host/documents.h"

namespace afield {
namespace {

constexpr size_t kMostResidualsShown = 24;

absl::StatusOr<bool> IsMcapFile(const std::string& path) {
  AFIELD_ASSIGN_OR_RETURN(const InputFile file, InputFile::Open(path));
  std::array<char, 5> head{};
  AFIELD_RETURN_IF_ERROR(file.Read(0, head).status());
  return std::string_view(head.data(), head.size()) == "\x89MCAP";
}

std::string PlaceOfResidual(const Residual& residual) {
  const std::string time = residual.time ? Cat(RoundedTo(residual.time->seconds(), 2), " s") : "";
  return residual.line ? Cat("line ", *residual.line, time.empty() ? "" : ", at ", time) : time;
}

class CalibrateCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags
        .Choice("WHAT", {"tracker", "gun", "north"}, what_,
                "A tracker's axes, scale and origin from point pairs; a gun's boresight from aims "
                "at targets; or north from a walk or a known bearing.")
        .required = true;
    flags
        .Texts("FILE", "FILE", files_,
               "A table of points, a trace, or both. The table has x_m, y_m, z_m in the room, and "
               "either tracker_x, tracker_y, tracker_z or a press in the trace for each row.")
        .required = true;
    flags.Writes("RIG.json", output_, "The rig to write.");
    flags.Text("--rig", "RIG", rig_, "The rig to start from. Default: the trace's.");
    flags.Custom("--role", "ROLE", "Whose sensor was used, if the trace has several.",
                 [this](const std::string& text) {
                   AFIELD_ASSIGN_OR_RETURN(inputs_.role, Role::Parse(text));
                   return absl::OkStatus();
                 });
    flags.Texts("--stream", "NAME", inputs_.streams,
                "An entry of the rig to put the result in, such as 'vrpn:*'.");
    flags.Choice("--handedness", {"right", "left"}, handedness_,
                 "The tracker's, which points in one plane cannot show.");
    flags.Number("--bearing", "DEG", {-360, 360}, inputs_.bearing_deg,
                 "For north: the true bearing that was faced, clockwise from north.");
    flags.Number("--tolerance-m", "M", {0, 1e3}, tolerance_m_,
                 "The greatest RMS residual of a tracker. Default: 0.03.");
    flags.Number("--tolerance-deg", "DEG", {0, 180}, tolerance_deg_,
                 "The same for a gun or north. Default: 2 and 15.");
  }

  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
    AFIELD_RETURN_IF_ERROR(CheckFlags());
    const Warn warn = call.console.warner();
    AFIELD_RETURN_IF_ERROR(ReadInputs(warn));
    AFIELD_ASSIGN_OR_RETURN(OutputFile file, OutputFile::Create(output_, "a rig", files_));
    AFIELD_ASSIGN_OR_RETURN(const Calibration calibration,
                            what_ == "tracker" ? CalibrateTracker(inputs_, warn)
                            : what_ == "gun"   ? CalibrateGun(inputs_)
                                               : CalibrateNorth(inputs_, warn));
    for (const std::string& line : calibration.account) call.console.Say(line);
    Value result = Value::Object{{"ok", false}, {"path", {}}};
    result.Merge(calibration.findings);
    const bool passes = JudgeResiduals(calibration.residuals, call.console, result);
    if (passes) {
      AFIELD_RETURN_IF_ERROR(ReadSensors(SensorsOnly(calibration.rig), output_.path).status());
      AFIELD_RETURN_IF_ERROR(file.Write(ToPrettyJson(calibration.rig)));
      AFIELD_RETURN_IF_ERROR(file.Commit());
      const std::string streams = absl::StrJoin(calibration.streams, ", ");
      call.console.Say(Cat("Wrote ", output_.path, streams.empty() ? "" : ", for ", streams));
      result["ok"] = true;
      result["path"] = output_.path;
    }
    result["streams"] = Value::Array(calibration.streams.begin(), calibration.streams.end());
    call.console.Result(result);
    return passes ? Verdict::kPassed : Verdict::kFailed;
  }

 private:
  absl::Status CheckFlags() {
    const bool tracker = what_ == "tracker";
    const std::array<std::pair<std::string_view, bool>, 4> misplaced{
        {{"--handedness", !handedness_.empty() && !tracker},
         {"--tolerance-m", tolerance_m_ && !tracker},
         {"--tolerance-deg", tolerance_deg_ && tracker},
         {"--bearing", inputs_.bearing_deg && what_ != "north"}}};
    for (const auto& [flag, is_misplaced] : misplaced) {
      if (is_misplaced) return BadInput(flag, " is not for calibrate ", what_, ". Leave it out.");
    }
    if (!handedness_.empty()) inputs_.left_handed = handedness_ == "left";
    return absl::OkStatus();
  }

  absl::Status ReadInputs(const Warn& warn) {
    std::optional<TraceReader> trace;
    for (const std::string& path : files_) {
      AFIELD_ASSIGN_OR_RETURN(const bool is_trace, IsMcapFile(path));
      if (is_trace ? trace.has_value() : inputs_.table.has_value()) {
        return BadInput(path, ": is a second ", is_trace ? "trace" : "table", ". Give only one.");
      }
      if (is_trace) {
        AFIELD_ASSIGN_OR_RETURN(trace, TraceReader::Open(path));
        for (const TraceLoss& loss : trace->Verify()) warn(Cat(path, ": ", loss.ToString(), "."));
      } else {
        AFIELD_ASSIGN_OR_RETURN(const std::string bytes, ReadWholeFile(path, kMaxPointTableBytes));
        AFIELD_ASSIGN_OR_RETURN(inputs_.table, ParsePointTable(bytes, path));
      }
    }
    AFIELD_ASSIGN_OR_RETURN(Document rig, LoadRig(rig_));
    if (trace && rig_.empty()) rig = {trace->header().setup.rig, Cat(trace->path(), ": rig")};
    files_.push_back(rig.path);
    Value sensors = SensorsOnly(rig.value);
    AFIELD_ASSIGN_OR_RETURN(inputs_.sensors, ReadSensors(sensors, rig.origin));
    inputs_.rig = std::move(rig.value);
    if (trace) inputs_.take.emplace(*std::move(trace), std::move(sensors));
    return absl::OkStatus();
  }

  bool JudgeResiduals(std::span<const Residual> residuals, Console& console, Value& result) const {
    const bool lengths = what_ == "tracker";
    const std::string_view unit = lengths ? "m" : "deg";
    const double tolerance =
        lengths ? tolerance_m_.value_or(0.03) : tolerance_deg_.value_or(what_ == "gun" ? 2 : 15);
    const auto amount = [lengths](double size) {
      return lengths ? absl::StrFormat("%.1f mm", size * 1000)
                     : absl::StrFormat("%.2f degrees", size);
    };
    double squares = 0;
    Residual worst = residuals.front();
    Value::Array list;
    for (const Residual& residual : residuals) {
      squares += residual.size * residual.size;
      if (residual.size > worst.size) worst = residual;
      Value& item = list.emplace_back();
      if (residual.line) item["line"] = *residual.line;
      if (residual.time) item["t_s"] = residual.time->seconds();
      item[Cat("residual_", unit)] = residual.size;
      if (residuals.size() > kMostResidualsShown) continue;
      console.Say(
          absl::StrFormat("  %-22s %14s", PlaceOfResidual(residual), amount(residual.size)));
    }
    const double rms = std::sqrt(squares / static_cast<double>(residuals.size()));
    console.Say(Cat(Counted(std::ssize(residuals), "residual"), ": RMS ", amount(rms), ", worst ",
                    amount(worst.size), " (", PlaceOfResidual(worst), ")."));
    result[Cat("rms_", unit)] = rms;
    result[Cat("max_", unit)] = worst.size;
    result["residuals"] = std::move(list);
    if (rms <= tolerance) return true;
    console.Error(Cat(files_[0], ": the RMS residual is over ", amount(tolerance), ", so ",
                      output_.path, " was not written. Check the worst measurement (",
                      PlaceOfResidual(worst), ") and their order, or give --tolerance-", unit,
                      "."));
    return false;
  }

  std::string what_;
  std::vector<std::string> files_;
  Output output_;
  std::string rig_;
  std::string handedness_;
  std::optional<double> tolerance_m_;
  std::optional<double> tolerance_deg_;
  CalibrationInputs inputs_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeCalibrateCommand() { return std::make_unique<CalibrateCommand>(); }

}  // namespace afield
