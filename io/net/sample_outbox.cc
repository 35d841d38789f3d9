#include "io/net/sample_outbox.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "afield/text.h"
#include "io/net/player_seat.h"

namespace afield {
namespace {

constexpr size_t kMaxWaitingOffline = 1024;
constexpr size_t kMaxSamplesPerBatch = 256;
constexpr size_t kMaxOutboxWarnings = 16;

// Single precision more than halves what every other machine is sent. Below this it is within half
// a thousandth of a unit, and a number beyond it, such as a map coordinate, is left as it is.
void RoundToSingle(double& value) {
  constexpr double kLargest = 16'384;
  if (std::abs(value) < kLargest) value = static_cast<float>(value);
}

void RoundToSingle(PoseSample& pose) {
  if (!pose.orientation) return;
  Vec3& p = pose.position_m;
  Quat& q = *pose.orientation;
  for (double* value : {&p.x, &p.y, &p.z, &q.x, &q.y, &q.z, &q.w}) RoundToSingle(*value);
  if (pose.position_sigma_m) RoundToSingle(*pose.position_sigma_m);
}

bool HasFixedSize(const Sample& sample) {
  const Payload& payload = sample.payload;
  return std::holds_alternative<PoseSample>(payload) || std::holds_alternative<GnssFix>(payload) ||
         std::holds_alternative<OrientationSample>(payload) ||
         std::holds_alternative<ImuSample>(payload) || std::holds_alternative<ButtonEdge>(payload);
}

}  // namespace

void SampleOutbox::Add(Sample sample, Duration lag, Link link) {
  if (const absl::Status allowed = CheckPlayerMaySend(sample.payload); !allowed.ok()) {
    return TellOnce(Cat("a sample was not sent: ", allowed.message(), "."));
  }
  sample.arrival = sample.arrival + lag;
  if (std::holds_alternative<StreamDeclaration>(sample.payload)) {
    streams_[sample.stream] = {sample};
    waiting_.push_back(std::move(sample));
    return;
  }
  const auto found = streams_.find(sample.stream);
  if (found == streams_.end() || (link != Link::kClear && IsMeasurement(sample.payload))) return;
  if (link == Link::kDown && (std::holds_alternative<ButtonEdge>(sample.payload) ||
                              waiting_.size() >= kMaxWaitingOffline)) {
    return;
  }
  // The arrival here is a far better time than the arrival at the server.
  OwnStream& stream = found->second;
  if (!sample.device_time) {
    if (!stream.has_own_clock) sample.device_time = sample.arrival;
  } else if (std::get<StreamDeclaration>(stream.declaration.payload).clock == DeviceClock::kFree) {
    stream.has_own_clock = true;
  } else {
    sample.device_time = *sample.device_time + lag;
  }
  if (auto* pose = std::get_if<PoseSample>(&sample.payload)) RoundToSingle(*pose);
  waiting_.push_back(std::move(sample));
}

void SampleOutbox::DeclareAgain(int player) {
  std::vector<Sample> samples;
  samples.reserve(streams_.size() + waiting_.size());
  for (auto& [id, stream] : streams_) {
    std::get<StreamDeclaration>(stream.declaration.payload).role.player = player;
    samples.push_back(stream.declaration);
  }
  std::copy_if(std::make_move_iterator(waiting_.begin()), std::make_move_iterator(waiting_.end()),
               std::back_inserter(samples), [](const Sample& sample) { return sample.is_data(); });
  waiting_ = std::move(samples);
}

// It ends with the first sample that may be large, which keeps it within the server's limit.
std::vector<Sample> SampleOutbox::TakeBatch() {
  auto end = waiting_.begin() + std::min(std::ssize(waiting_), std::ptrdiff_t{kMaxSamplesPerBatch});
  if (const auto large = std::find_if_not(waiting_.begin(), end, HasFixedSize); large != end) {
    end = large + 1;
  }
  std::vector<Sample> batch(std::make_move_iterator(waiting_.begin()),
                            std::make_move_iterator(end));
  waiting_.erase(waiting_.begin(), end);
  return batch;
}

void SampleOutbox::TellOnce(const std::string& message) {
  if (tell_ && told_.size() < kMaxOutboxWarnings && told_.insert(message).second) tell_(message);
}

}  // namespace afield
