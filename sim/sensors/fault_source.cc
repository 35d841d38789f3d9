#include "sim/sensors/fault_source.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "core/base/status_macros.h"
#include "sim/sensors/faulty_stream.h"

namespace afield {
namespace {

bool IsReading(const Sample& sample) {
  return sample.is_data() && !std::holds_alternative<Command>(sample.payload) &&
         !std::holds_alternative<LinkStatus>(sample.payload) &&
         !std::holds_alternative<GameData>(sample.payload);
}

class FaultSource final : public Source {
 public:
  FaultSource(std::unique_ptr<Source> source, std::vector<Fault> faults, uint64_t seed)
      : source_(std::move(source)), faults_(std::move(faults)), seed_(seed) {}

  absl::Status Poll(Time until, const Simulation& seen, std::vector<Sample>& samples) override {
    // A source that never has more, such as a bot, must not keep the run going through its delays.
    const bool worth_waiting_for = source_->has_more();
    polled_.clear();
    AFIELD_RETURN_IF_ERROR(source_->Poll(until, seen, polled_));
    for (Sample& sample : polled_) Take(std::move(sample));
    for (auto& [id, stream] : streams_) stream.Expire(until, queue_);
    if (worth_waiting_for) {
      last_awaited_.reset();
      for (const auto& [id, stream] : streams_) {
        last_awaited_ = std::max(last_awaited_.value_or(Time{}), stream.settled());
      }
    }
    if (last_awaited_ && *last_awaited_ < until) last_awaited_.reset();
    queue_.Deliver(until, samples);
    return absl::OkStatus();
  }

  bool has_more() const override { return source_->has_more() || last_awaited_.has_value(); }

 private:
  void Take(Sample sample) {
    if (const auto* declaration = std::get_if<StreamDeclaration>(&sample.payload)) {
      streams_.try_emplace(sample.stream, sample.stream, *declaration, faults_, seed_);
    }
    const auto stream = streams_.find(sample.stream);
    if (stream != streams_.end() && IsReading(sample)) {
      stream->second.Take(std::move(sample), queue_);
    } else {
      queue_.Add(std::move(sample));
    }
  }

  std::unique_ptr<Source> source_;
  std::vector<Fault> faults_;
  uint64_t seed_;
  std::map<StreamId, FaultyStream> streams_;
  std::vector<Sample> polled_;
  DeliveryQueue queue_;
  std::optional<Time> last_awaited_;
};

}  // namespace

std::unique_ptr<Source> WithFaults(std::unique_ptr<Source> source, std::vector<Fault> faults,
                                   uint64_t seed) {
  if (faults.empty()) return source;
  return std::make_unique<FaultSource>(std::move(source), std::move(faults), seed);
}

}  // namespace afield
