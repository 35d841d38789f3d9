#include "afield/testing/variations.h"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

#include "afield/testing/printers.h"
#include "afield/trace.h"
#include "core/tracking/rig.h"
#include "harness/run/trace_run.h"
#include "harness/search/window.h"
#include "harness/testing/fail_test.h"
#include "harness/testing/shrinking_rows.h"
#include "io/base/json.h"
#include "sim/sensors/damage.h"
#include "sim/sensors/fault_source.h"

namespace afield {
namespace {

class OwnedSamples final : public Source {
 public:
  explicit OwnedSamples(std::vector<Sample> samples)
      : samples_(std::move(samples)), source_(SourceOf(samples_)) {}

  absl::Status Poll(Time until, const Simulation& seen, std::vector<Sample>& samples) override {
    return source_->Poll(until, seen, samples);
  }
  bool has_more() const override { return source_->has_more(); }

 private:
  std::vector<Sample> samples_;
  std::unique_ptr<Source> source_;
};

std::vector<Vec3> MetresIn(const StreamDeclaration& stream, const Value& run_rig) {
  std::vector<Vec3> metres = {kForward, kLeft, kUp};
  if (stream.in_world_frame) return metres;
  // Only the game knows the rig's roles and actions, and they do not matter here.
  const ValueReader document(stream.rig.is_null() ? run_rig : stream.rig, "rig");
  const StreamRig rig = ReadRig(document, {}).ForStream(stream.name);
  const DeviceFrame frame = rig.Frame();
  for (Vec3& metre : metres) {
    const Vec3 way = Inverse(rig.real_from_tracker.orientation) * metre;
    metre = Vec3{Dot(way, frame.Direction(kForward)), Dot(way, frame.Direction(kLeft)),
                 Dot(way, frame.Direction(kUp))} /
            frame.Length(1);
  }
  return metres;
}

}  // namespace

// What stands before every so many samples, so that a part costs the same wherever it lies.
struct RecordedPlay::Index {
  static constexpr ptrdiff_t kStride = 2048;

  std::vector<Window> windows;
};

RecordedPlay::RecordedPlay(const std::string& trace_path) {
  const Trace trace = OrFailTest(Trace::Open(trace_path));
  const RunSetup& setup = trace.setup();
  for (Sample sample : trace.streams()) {
    metres_[sample.stream] = MetresIn(std::get<StreamDeclaration>(sample.payload), setup.rig);
    samples_.push_back(std::move(sample));
  }
  const ptrdiff_t declarations = std::ssize(samples_);
  OrFailTest(trace.ReadSamples([this](const Sample& sample) {
    if (sample.is_data()) samples_.push_back(sample);
  }));
  if (std::ssize(samples_) == declarations) FailTest(trace_path, ": has no samples to vary.");
  std::inplace_merge(samples_.begin(), samples_.begin() + declarations, samples_.end(),
                     [](const Sample& a, const Sample& b) { return a.arrival < b.arrival; });

  Index index;
  Window past(Time{std::numeric_limits<int64_t>::max()});
  std::vector<Sample> none;
  ptrdiff_t count = 0;
  for (const Sample& sample : samples_) {
    if (count++ % Index::kStride == 0) index.windows.push_back(past);
    past.Take(sample, none);
  }
  index_ = std::make_shared<const Index>(std::move(index));

  Value level = setup.level;
  const auto fix = std::find_if(samples_.begin(), samples_.end(), SoundFixIn);
  if (fix != samples_.end()) PinLevel(*SoundFixIn(*fix), level);
  level_json_ = ToJson(level);
  if (!setup.rig.is_null()) rig_json_ = ToJson(setup.rig);
}

std::unique_ptr<Source> RecordedPlay::Varied(const Variation& variation) const {
  std::vector<Sample> part;
  const auto first = std::partition_point(
      samples_.begin(), samples_.end() - 1,
      [&variation](const Sample& sample) { return sample.arrival < variation.from; });
  const ptrdiff_t entry = (first - samples_.begin()) / Index::kStride;
  Window window = index_->windows[static_cast<size_t>(entry)].MovedTo(variation.from);
  for (auto sample = samples_.begin() + entry * Index::kStride;
       sample != samples_.end() && sample->arrival <= variation.from + variation.lasts; ++sample) {
    window.Take(*sample, part);
  }
  window.Flush(part);
  const Vec3 shift_m = variation.shift_m;
  for (Sample& sample : part) {
    if (shift_m == Vec3{}) break;
    if (auto* pose = std::get_if<PoseSample>(&sample.payload)) {
      const std::vector<Vec3>& metres = metres_.at(sample.stream);
      pose->position_m += metres[0] * shift_m.x + metres[1] * shift_m.y + metres[2] * shift_m.z;
    } else if (SoundFixIn(sample) != nullptr) {
      Displace(shift_m, sample.payload);
    }
  }
  return WithFaults(std::make_unique<OwnedSamples>(std::move(part)),
                    OrFailTest(ParseFaults(variation.faults, variation.seed)), variation.seed);
}

rc::Gen<Variation> AnyVariation(const RecordedPlay& recording, const AnyVariationOptions& options) {
  if (options.longest < Milliseconds(1) || !(options.max_shift_m >= 0)) {
    throw std::invalid_argument(
        "AnyVariation needs a longest of 1 ms or more, and a max_shift_m of 0 or more.");
  }
  enum Column : size_t { kFaulty, kEastMm, kNorthMm, kLastsMs, kFromMs, kSeed };
  const auto in_ms = [](Duration duration) { return duration.ns / 1'000'000; };
  const int64_t shift_mm = SaturatingCast(options.max_shift_m * 1000);
  const std::vector<NumberColumn> columns = {
      {0, options.faults ? 1 : 0}, {-shift_mm, shift_mm},          {-shift_mm, shift_mm},
      {1, in_ms(options.longest)}, {0, in_ms(recording.length())}, {0, 1'000'000}};
  return rc::gen::map(ShrinkingRows(columns, 1, 1), [](const std::vector<NumberRow>& rows) {
    const auto at = [&rows](Column column) { return static_cast<double>(rows[0][column]); };
    Variation variation{Time{} + Milliseconds(at(kFromMs)), Milliseconds(at(kLastsMs)),
                        Vec3{at(kEastMm), at(kNorthMm)} / 1000};
    if (rows[0][kFaulty] == 0) return variation;
    variation.seed = static_cast<uint64_t>(rows[0][kSeed]);
    variation.faults = FaultSpecOf(OrFailTest(ParseFaults("random", variation.seed)));
    return variation;
  });
}

std::ostream& operator<<(std::ostream& out, const Variation& variation) {
  out << variation.lasts << " from " << variation.from;
  if (variation.shift_m != Vec3{}) out << ", shifted by " << variation.shift_m;
  if (variation.faults.empty()) return out;
  return out << ", with the faults " << variation.faults << " and seed " << variation.seed;
}

}  // namespace afield
