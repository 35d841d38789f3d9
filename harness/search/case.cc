#include "harness/search/case.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/base/status_macros.h"
#include "harness/run/trace_run.h"
#include "harness/search/window.h"

namespace afield {
namespace {

const Value::Array& ListIn(const Value& level, std::string_view key) {
  static const Value::Array kNone;
  const Value* list = level.Find(key);
  return list != nullptr && list->array() != nullptr ? *list->array() : kNone;
}

size_t FirstSampleOf(Tick tick, const Case& run) {
  const auto first = std::partition_point(
      run.samples.begin(), run.samples.end(),
      [start = run.rate.StartOf(tick)](const Sample& sample) { return sample.arrival < start; });
  return static_cast<size_t>(first - run.samples.begin());
}

void EditLevel(const Edit& edit, Value& level) {
  if (edit.first_fix) PinLevel(*edit.first_fix, level);
  if (edit.without.list.empty()) return;
  Value::Array list = ListIn(level, edit.without.list);
  list.erase(list.begin() + edit.without.first, list.begin() + edit.without.end);
  level[edit.without.list] = std::move(list);
}

// Gives the samples of an edited case. Both must outlive it.
class EditedSamples final : public Source {
 public:
  EditedSamples(const Case& run, const Edit& edit)
      : samples_(run.samples), rate_(run.rate), edit_(edit) {
    Advance();
  }

  absl::Status Poll(Time until, const Simulation& /*seen*/, std::vector<Sample>& samples) override {
    while (has_more_ && next_.arrival < until) samples.push_back(Take());
    return absl::OkStatus();
  }
  bool has_more() const override { return has_more_; }

  Sample Take() {
    Sample taken = std::move(next_);
    Advance();
    return taken;
  }

 private:
  void Advance() {
    const Edit::Move& move = edit_.move;
    while (read_ < samples_.size() && edit_.dropped[read_]) ++read_;
    const bool moves = read_ >= move.first;
    if (moves && carried_ < move.carried.size()) {
      next_ = move.carried[carried_++];
    } else if (read_ < samples_.size()) {
      next_ = samples_[read_++];
    } else {
      has_more_ = false;
      return;
    }
    if (moves && move.earlier != 0) Shift(next_);
  }

  void Shift(Sample& sample) const {
    const Edit::Move& move = edit_.move;
    const Duration shift = rate_.StartOf(move.join + move.earlier) - rate_.StartOf(move.join);
    // Ticks differ in length by a nanosecond, which must not put a sample into another.
    const Tick tick = std::max(move.join, rate_.TickAt(sample.arrival) - move.earlier);
    sample.arrival =
        std::clamp(sample.arrival - shift, rate_.StartOf(tick), rate_.EndOf(tick) - Duration{1});
    // A free clock moves too, or it would seem to jump at the join.
    if (sample.device_time) sample.device_time = *sample.device_time - shift;
    if (auto* edge = std::get_if<ButtonEdge>(&sample.payload); edge != nullptr && edge->seen) {
      edge->seen = *edge->seen - shift;
    }
  }

  const std::vector<Sample>& samples_;
  TickRate rate_;
  const Edit& edit_;
  size_t read_ = 0;
  size_t carried_ = 0;
  Sample next_;
  bool has_more_ = true;
};

// What must cross a gap for the samples after it to mean what they did.
std::vector<Sample> CarriedOver(std::span<const Sample> gap, bool opens_run) {
  std::vector<Sample> carried;
  std::set<std::pair<StreamId, uint32_t>> buttons;
  Window window(Time{});
  for (const Sample& sample : gap) {
    window.Remember(sample);
    const auto* edge = std::get_if<ButtonEdge>(&sample.payload);
    // A button that is held as the gap begins would otherwise stick.
    if (edge != nullptr && buttons.emplace(sample.stream, edge->button).second && !edge->pressed &&
        !opens_run) {
      carried.push_back({sample.stream, sample.arrival, {}, ButtonEdge{edge->button, false}});
    }
  }
  window.Flush(carried);
  return carried;
}

}  // namespace

absl::StatusOr<Case> Case::Of(const GameDefinition& game, const TraceReader& trace) {
  Case result{.rate = trace.header().rate};
  AFIELD_ASSIGN_OR_RETURN(result.setup, ChangedSetup(game, trace, {.current_content = true}));
  // Counted first, since a vector that grows is in memory twice while it does.
  size_t count = 0;
  for (TraceCursor counter = trace.Read({.samples = true}); counter.Next() != nullptr;) ++count;
  result.samples.reserve(count);
  TraceCursor cursor = trace.Read({.samples = true});
  while (const TraceRecord* record = cursor.Next()) {
    const auto& sample = std::get<Sample>(*record);
    if (!std::holds_alternative<EndOfRun>(sample.payload)) result.samples.push_back(sample);
  }
  result.ticks = cursor.sound_ticks();
  return result;
}

Edit Case::EndingAt(Tick end) const {
  Edit edit{end, std::vector(FirstSampleOf(end, *this), false)};
  edit.dropped.resize(samples.size(), true);
  return edit;
}

Edit Case::WithoutTicks(Tick from, Tick to) const {
  Edit edit = Unchanged();
  edit.ticks -= to - from;
  const size_t first = FirstSampleOf(from, *this);
  const size_t end = FirstSampleOf(to, *this);
  edit.move = {end, to - from, from,
               CarriedOver(std::span(samples).subspan(first, end - first), from == 0)};
  // Each recentring brings poses of its own along, which can come to more than the gap held.
  if (edit.move.carried.size() > end - first) {
    edit.move.first = first;
    edit.move.carried.clear();
    return edit;
  }
  for (size_t i = first; i < end; ++i) edit.dropped[i] = true;
  for (size_t i = 0; i < end; ++i) {
    const GnssFix* fix = SoundFixIn(samples[i]);
    if (fix == nullptr) continue;
    if (i >= first) edit.first_fix = *fix;
    break;
  }
  return edit;
}

void Case::Apply(const Edit& edit) {
  EditLevel(edit, setup.level);
  // In place, since an edit never gives more samples than it has read.
  size_t written = 0;
  for (EditedSamples edited(*this, edit); edited.has_more();) samples[written++] = edited.Take();
  samples.resize(written);
  // Each trial forks this process, which takes longer the more memory it has.
  if (written < samples.capacity() / 8) samples.shrink_to_fit();
  ticks = edit.ticks;
}

RunMaker Case::Maker(const GameDefinition& game, Edit edit) const {
  return [this, &game, edit = std::move(edit)]() -> absl::StatusOr<PreparedRun> {
    RunSetup edited = setup;
    EditLevel(edit, edited.level);
    AFIELD_ASSIGN_OR_RETURN(Run run, Run::Create(game, std::move(edited)));
    run.Add(std::make_unique<EditedSamples>(*this, edit));
    run.SetLength(edit.ticks);
    return PreparedRun{std::move(run), &game};
  };
}

int64_t Case::data_samples(const Edit& edit) const {
  int64_t count = std::count_if(edit.move.carried.begin(), edit.move.carried.end(),
                                [](const Sample& sample) { return sample.is_data(); });
  for (size_t i = 0; i < samples.size(); ++i) {
    if (!edit.dropped[i] && samples[i].is_data()) ++count;
  }
  return count;
}

int64_t Case::items(std::string_view list) const { return std::ssize(ListIn(setup.level, list)); }

}  // namespace afield
