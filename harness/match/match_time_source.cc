#include "harness/match/match_time_source.h"

#include <set>
#include <span>

#include "core/base/status_macros.h"

namespace afield {
namespace {

class MatchTimeSource final : public Source {
 public:
  MatchTimeSource(std::unique_ptr<Source> source, const MatchClient& client, Time epoch)
      : source_(std::move(source)), client_(client), epoch_(epoch) {}

  absl::Status Poll(Time until, const Simulation& seen, std::vector<Sample>& samples) override {
    const Duration shift = epoch_ - Time{} - client_.clock_lead();
    const size_t first = samples.size();
    AFIELD_RETURN_IF_ERROR(source_->Poll(until - shift, seen, samples));
    for (Sample& sample : std::span(samples).subspan(first)) {
      const auto* declaration = std::get_if<StreamDeclaration>(&sample.payload);
      if (declaration != nullptr && declaration->clock == DeviceClock::kSynchronised) {
        synchronised_.insert(sample.stream);
      }
      sample.arrival = sample.arrival + shift;
      if (sample.device_time && synchronised_.contains(sample.stream)) {
        sample.device_time = *sample.device_time + shift;
      }
    }
    return absl::OkStatus();
  }
  bool has_more() const override { return source_->has_more(); }

 private:
  std::unique_ptr<Source> source_;
  const MatchClient& client_;
  Time epoch_;
  std::set<StreamId> synchronised_;
};

}  // namespace

std::unique_ptr<Source> InMatchTime(std::unique_ptr<Source> source, const MatchClient& client,
                                    Time epoch) {
  return std::make_unique<MatchTimeSource>(std::move(source), client, epoch);
}

}  // namespace afield
