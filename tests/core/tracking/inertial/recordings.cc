#include "tests/core/tracking/inertial/recordings.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <sstream>

#include "afield/random.h"
#include "core/tracking/inertial/jump_detector.h"
#include "core/tracking/inertial/orientation_filter.h"
#include "io/base/json.h"
#include "tests/support/files.h"

namespace afield {
namespace {

ImuRow BroadRow(const std::vector<double>& cells) {
  const auto three = [&](size_t i) { return Vec3{cells.at(i), cells.at(i + 1), cells.at(i + 2)}; };
  ImuRow row{.time = Time{} + Seconds(cells[0]), .sample = {three(1), three(4), three(7)}};
  const Quat truth{cells.at(11), cells.at(12), cells.at(13), cells.at(10)};
  if (IsFinite(truth) && cells.at(14) == 1) row.truth = Normalized(truth);
  return row;
}

void ScoreClip(const HeadClip& clip, const std::vector<Time>& decisions, JumpScore& score) {
  // A decision during the push is as good as one in flight.
  constexpr double kPushS = 0.2;
  int explained = 0;
  for (const Flight& flight : clip.jumps) {
    const auto hit = std::find_if(decisions.begin(), decisions.end(), [&](Time time) {
      return time.seconds() > flight.takeoff_s - kPushS && time.seconds() < flight.landing_s;
    });
    if (hit != decisions.end()) ++explained;
    if (flight.landing_s - flight.takeoff_s < 0.2495) continue;
    ++score.jumps;
    if (hit == decisions.end()) continue;
    ++score.found;
    score.mean_delay_s += (hit->seconds() - flight.takeoff_s - score.mean_delay_s) / score.found;
  }
  (clip.jumps.empty() ? score.false_jumps : score.strays) +=
      static_cast<int>(decisions.size()) - explained;
}

}  // namespace

std::vector<std::vector<double>> NumericRows(const std::string& path) {
  std::vector<std::vector<double>> rows;
  std::istringstream lines(ContentsOf(path));
  for (std::string line; std::getline(lines, line);) {
    if (line.empty() || std::isdigit(static_cast<unsigned char>(line[0])) == 0) continue;
    std::replace(line.begin(), line.end(), ',', ' ');
    std::vector<double>& row = rows.emplace_back();
    char* end = nullptr;
    for (const char* at = line.c_str();; at = end) {
      const double number = std::strtod(at, &end);
      if (end == at) break;
      row.push_back(number);
    }
  }
  return rows;
}

std::vector<BroadTrial> BroadTrials() {
  const Value reference = ReadJsonFile(RealData("imu/broad_reference_rmse.json")).value();
  std::vector<BroadTrial> trials;
  for (const auto& [name, errors] : ValueReader(reference, "")["trials"].Members()) {
    BroadTrial trial{.name = name, .vqf_error_deg = errors["vqf_measured_on_this_csv"].Number()};
    for (const auto& cells : NumericRows(RealData("imu/broad_" + name + ".csv"))) {
      trial.rows.push_back(BroadRow(cells));
    }
    trials.push_back(std::move(trial));
  }
  return trials;
}

OrientationScore ScoreOrientation(const std::vector<ImuRow>& rows) {
  OrientationFilter filter;
  double total = 0;
  double tilt = 0;
  double count = 0;
  for (const ImuRow& row : rows) {
    filter.Update(row.time, row.sample);
    if (!row.truth) continue;
    const Quat error = filter.world_from_sensor() * Inverse(*row.truth);
    total += std::pow(AngleBetween(error, Quat{}), 2);
    tilt += std::pow(AngleBetween(error * kUp, kUp), 2);
    ++count;
  }
  return {.total_deg = Degrees(std::sqrt(total / count)),
          .tilt_deg = Degrees(std::sqrt(tilt / count))};
}

std::vector<HeadClip> HeadClips() {
  std::vector<HeadClip> clips;
  for (const std::string& path : FilesIn(RealData("mocap_head"), ".txt")) {
    HeadClip clip{.name = path.substr(path.rfind('/') + 1)};
    const Value tree = ReadJsonFile(path.substr(0, path.rfind('.')) + ".json").value();
    const ValueReader labels(tree, clip.name);
    for (const ValueReader& flight : labels["flight_intervals"].Items()) {
      if (!labels["is_jump"].Flag()) break;
      clip.jumps.push_back({flight["takeoff_s"].Number(), flight["landing_s"].Number()});
    }
    for (const auto& cells : NumericRows(path)) {
      clip.rows.push_back({Time{} + Seconds(cells[0]), cells.at(3)});
    }
    clips.push_back(std::move(clip));
  }
  return clips;
}

JumpScore ScoreJumps(const std::vector<HeadClip>& clips, const DetectJumps& detect) {
  JumpScore score;
  for (const HeadClip& clip : clips) ScoreClip(clip, detect(clip.rows), score);
  return score;
}

std::vector<Time> JumpsIn(const std::vector<HeadRow>& rows) {
  JumpDetector detector;
  std::vector<Time> times;
  for (const HeadRow& row : rows) {
    if (detector.Update(row.time, {.position_m = {0, 0, row.height_m}})) times.push_back(row.time);
  }
  return times;
}

std::vector<HeadClip> AsTracked(std::vector<HeadClip> clips, const HeadTracker& tracker,
                                uint64_t seed) {
  Random random(seed, "head tracker");
  for (HeadClip& clip : clips) {
    std::vector<HeadRow> rows;
    for (HeadRow row : clip.rows) {
      const bool due =
          rows.empty() || (row.time - rows.back().time).seconds() > 0.99 / tracker.most_hz;
      if (!due || random.Chance(tracker.loss)) continue;
      row.height_m += random.Normal(0, random.Chance(tracker.wild) ? 0.3 : tracker.noise_m);
      rows.push_back(row);
    }
    clip.rows = std::move(rows);
  }
  return clips;
}

}  // namespace afield
