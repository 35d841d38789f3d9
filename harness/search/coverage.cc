#include "harness/search/coverage.h"

#include <bit>
#include <cmath>
#include <utility>

#include "core/base/words.h"

namespace afield {
namespace {

enum FeatureKind : uint8_t { kEventCount, kEventSet, kFieldRange, kEventPair, kEventTriple };

// Rare sequences are many, and mostly chance. A rare event seldom is, and whole numbers, flags and
// texts tend to be a game's own stages.
constexpr double kFirstTimeWeight = 32;
constexpr double kCountWeight = 1;
constexpr double kSetWeight = 2;
constexpr double kStageWeight = 32;
constexpr double kRangeWeight = 4;
constexpr double kPairWeight = 1;
constexpr double kTripleWeight = 0.25;

constexpr size_t kMostFeaturesOfARun = 10'000;
constexpr size_t kMostSnapshotBytesOfARun = 16 << 20;

// FNV-1a. Digits are left out where they would tell apart "ogre3" and "ogre4".
uint64_t TextKey(std::string_view text, bool with_digits = true) {
  uint64_t key = 0xcbf29ce484222325;
  for (const char c : text) {
    if (with_digits || c < '0' || c > '9') key = (key ^ static_cast<uint8_t>(c)) * 0x100000001b3;
  }
  return key;
}

// Each whole number up to 8 is a range of its own, since games count in those. Then they double.
uint64_t RangeOfCount(uint64_t count) {
  return count <= 8 ? count : 8 + static_cast<uint64_t>(std::bit_width(count));
}

// By sign and power of two. All that is under a sixteenth is one range.
uint64_t RangeOfReal(double value) {
  if (!std::isfinite(value)) return 1;
  if (std::abs(value) < 1.0 / 16) return 0;
  return static_cast<uint64_t>(std::ilogb(value) + 5) * 2 + (value < 0 ? 1 : 0);
}

struct RangeOfField {
  uint64_t operator()(bool flag) const { return flag ? 1 : 0; }
  uint64_t operator()(int64_t whole) const {
    const auto bits = static_cast<uint64_t>(whole);
    return whole < 0 ? ~RangeOfCount(0 - bits) : RangeOfCount(bits);
  }
  uint64_t operator()(double real) const { return RangeOfReal(real); }
  uint64_t operator()(const std::string& text) const { return TextKey(text, false); }
  uint64_t operator()(Vec3 vector) const { return RangeOfReal(Length(vector)); }
};

}  // namespace

size_t Snapshot::bytes() const {
  size_t words = checkpoint.state.size();
  for (const auto& [hash, chunk] : checkpoint.geometry) words += chunk.size();
  return words * sizeof(uint64_t);
}

void Snapshot::Visit(StateVisitor& state) {
  state.Field("tick", checkpoint.tick);
  state.Field("hash", checkpoint.hash);
  state.Field("state", checkpoint.state);
  state.Field("geometry", checkpoint.geometry);
  state.Field("last", history.last);
  state.Field("before_last", history.before_last);
  state.Field("all", history.all);
  state.Field("counts", history.counts);
}

void Reach::Visit(StateVisitor& state) {
  state.Field("feature", feature);
  state.Field("weight", weight);
  state.Field("ticks", ticks);
  state.Field("hash", hash);
  state.Field("snapshots", snapshots);
}

void Coverage::Visit(StateVisitor& state) {
  state.Field("reached", reached);
  state.Field("snapshots", snapshots);
  state.Field("strayed", strayed);
}

CoverageSink::CoverageSink(std::optional<Reach> fork, const Snapshot* resumed,
                           std::function<bool(const Reach&)> wanted, Coverage& coverage)
    : fork_(fork), wanted_(std::move(wanted)), coverage_(coverage) {
  if (resumed != nullptr) history_ = resumed->history;
}

absl::Status CoverageSink::OnTick(const Simulation& simulation) {
  // The snapshot could not be restored.
  if (simulation.ticks() == 1) history_ = {};
  if (fork_ && simulation.ticks() == fork_->ticks) {
    coverage_.strayed = simulation.hash() != fork_->hash;
  }
  for (const Event& event : simulation.events()) Hear(event, simulation);
  if (wanted_ && simulation.at_checkpoint() && kept_bytes_ < kMostSnapshotBytesOfARun) {
    if (absl::StatusOr<Checkpoint> saved = simulation.Save(); saved.ok()) {
      latest_ = Snapshot{*std::move(saved), history_};
    }
  }
  return absl::OkStatus();
}

void CoverageSink::Hear(const Event& event, const Simulation& simulation) {
  const uint64_t name = TextKey(event.name);
  const uint64_t count = ++history_.counts[name];
  Note({kEventCount, name, RangeOfCount(count)}, count == 1 ? kFirstTimeWeight : kCountWeight,
       simulation);
  if (count == 1) Note({kEventSet, history_.all ^= name}, kSetWeight, simulation);
  for (const EventField& field : event.fields) {
    const bool measured =
        std::holds_alternative<double>(field.value) || std::holds_alternative<Vec3>(field.value);
    Note({kFieldRange, name, TextKey(field.name), std::visit(RangeOfField{}, field.value)},
         measured ? kRangeWeight : kStageWeight, simulation);
  }
  // A burst of one event is one step of a sequence.
  if (name == history_.last) return;
  Note({kEventPair, history_.last, name}, kPairWeight, simulation);
  Note({kEventTriple, history_.before_last, history_.last, name}, kTripleWeight, simulation);
  history_.before_last = std::exchange(history_.last, name);
}

void CoverageSink::Note(std::initializer_list<uint64_t> words, double weight,
                        const Simulation& simulation) {
  if (fork_ && simulation.ticks() <= fork_->ticks) return;
  const uint64_t feature = HashWords({words.begin(), words.size()});
  if (noted_.size() >= kMostFeaturesOfARun || !noted_.insert(feature).second) return;
  Reach reach{feature, weight, simulation.ticks(), simulation.hash()};
  if (latest_ && wanted_(reach)) {
    kept_bytes_ += latest_->bytes();
    coverage_.snapshots.push_back(*std::exchange(latest_, std::nullopt));
  }
  reach.snapshots = coverage_.snapshots.size();
  coverage_.reached.push_back(reach);
}

}  // namespace afield
