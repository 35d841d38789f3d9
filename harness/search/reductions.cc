#include "harness/search/reductions.h"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <set>

namespace afield {
namespace {

// A reading is one of a steady flow, of which the next says much the same.
bool IsReading(const Sample& sample) {
  const Payload& payload = sample.payload;
  return std::holds_alternative<PoseSample>(payload) || std::holds_alternative<GnssFix>(payload) ||
         std::holds_alternative<OrientationSample>(payload) ||
         std::holds_alternative<ImuSample>(payload) ||
         std::holds_alternative<MarkerSighting>(payload);
}

// Keeps one reading in `stride`, and the last few before each press, from which its aim is
// predicted.
struct Thinning {
  int64_t stride;
  size_t before_press;
};
constexpr std::array<Thinning, 5> kThinnings = {{{256, 1}, {256, 3}, {32, 3}, {8, 3}, {2, 3}}};
constexpr Thinning kThinningOfParts{4, 3};
constexpr Tick kMostParts = 16;
constexpr size_t kFewSamples = 50;

// `drop` is asked about each sample in order. The trial may play `more` ticks than the case has.
bool AdoptWithout(Reducer& search, const std::function<bool(const Sample&)>& drop, Tick more = 0) {
  if (search.MustStop()) return false;
  const Case& run = search.now();
  Edit edit = run.Unchanged();
  edit.ticks = std::min(run.ticks + more, search.longest());
  bool drops = false;
  for (size_t i = 0; i < run.samples.size(); ++i) {
    if (drop(run.samples[i])) edit.dropped[i] = drops = true;
  }
  return drops && search.Adopt(edit);
}

// After a cut in time the failure may come a moment later than it did, so the trial plays on.
bool AdoptWithoutTicks(Reducer& search, Tick from, Tick to) {
  if (search.MustStop()) return false;
  Edit edit = search.now().WithoutTicks(from, to);
  if (search.failure().miss != Failure::Miss::kAbsent) {
    edit.ticks += std::min((to - from) / 2, search.now().rate.hz / 10);
  }
  return search.Adopt(edit);
}

// Other failures end the run by themselves. A missing event or a wrong sum is judged at its end.
void CutEnd(Reducer& search) {
  const Failure& failure = search.failure();
  if (failure.kind != Failure::Kind::kExpectation || failure.miss == Failure::Miss::kTooMany)
    return;
  const Case& run = search.now();
  for (Tick step = run.ticks / 2; step > 0 && run.ticks > 1; step /= 2) {
    search.Adopt(run.EndingAt(std::max<Tick>(run.ticks - step, 1)));
  }
}

// Keeps the run's end, alone or after its opening, where what the failure needs is often set up.
// The shortest are tried first, so that all of them together cost only a few runs.
void KeepEnds(Reducer& search) {
  const Case& run = search.now();
  Tick kept = 1;
  const auto keep_end_under = [&](Tick limit) {
    for (; kept < limit; kept += (kept + 1) / 2) {
      if (AdoptWithoutTicks(search, 0, run.ticks - kept)) return true;
    }
    return false;
  };
  if (keep_end_under(run.ticks / 4)) return;
  for (Tick each = run.rate.hz; each <= run.ticks / 4; each *= 2) {
    if (AdoptWithoutTicks(search, each, run.ticks - each)) return;
  }
  keep_end_under(run.ticks);
}

// Takes out each part of the run's time but the last, in ever shorter parts. They stay a fair share
// of what is left, so that few trials are played at any one length.
void CutParts(Reducer& search) {
  const Case& run = search.now();
  for (Tick length = run.ticks / 4; length > std::max(run.ticks / kMostParts, run.rate.hz) / 2;
       length /= 2) {
    for (Tick from = 0; from + 2 * length <= run.ticks && !search.MustStop();) {
      if (!AdoptWithoutTicks(search, from, from + length)) from += length;
    }
  }
}

// Halves each silence for as long as that works, once there are few enough to try them all.
void CloseSilences(Reducer& search) {
  const Case& run = search.now();
  for (size_t next = 0; run.samples.size() <= kFewSamples && next < run.samples.size();) {
    const Tick before = next > 0 ? run.rate.TickAt(run.samples[next - 1].arrival) : 0;
    const Tick end = run.rate.TickAt(run.samples[next].arrival);
    const Tick removed = (end - before) / 2;
    if (removed == 0 || !search.Adopt(run.WithoutTicks(end - removed, end))) ++next;
  }
}

void CutStreams(Reducer& search) {
  std::set<StreamId> streams;
  for (const Sample& sample : search.now().samples) streams.insert(sample.stream);
  for (const StreamId stream : streams) {
    AdoptWithout(search, [stream](const Sample& s) { return s.stream == stream; }) ||
        AdoptWithout(search,
                     [stream](const Sample& s) { return s.stream == stream && s.is_data(); });
  }
}

// Those that have readings, the busiest first.
std::vector<StreamId> BusyStreams(const Case& run) {
  std::map<StreamId, int64_t> counts;
  for (const Sample& sample : run.samples) {
    if (IsReading(sample)) ++counts[sample.stream];
  }
  std::vector<StreamId> streams;
  streams.reserve(counts.size());
  for (const auto& [stream, count] : counts) streams.push_back(stream);
  std::stable_sort(streams.begin(), streams.end(),
                   [&counts](StreamId a, StreamId b) { return counts[a] > counts[b]; });
  return streams;
}

std::set<const Sample*> ReadingsBeforePresses(const Case& run, StreamId stream, size_t kept) {
  std::set<const Sample*> readings;
  std::deque<const Sample*> recent;
  for (const Sample& sample : run.samples) {
    if (sample.stream == stream && IsReading(sample)) recent.push_back(&sample);
    if (recent.size() > kept) recent.pop_front();
    const auto* edge = std::get_if<ButtonEdge>(&sample.payload);
    if (edge != nullptr && edge->pressed) readings.insert(recent.begin(), recent.end());
  }
  if (!recent.empty()) readings.insert(recent.back());
  return readings;
}

bool AdoptThinned(Reducer& search, StreamId stream, Thinning thinning, Tick from, Tick to) {
  if (search.MustStop()) return false;
  const Case& run = search.now();
  const std::set<const Sample*> vital = ReadingsBeforePresses(run, stream, thinning.before_press);
  const Time start = run.rate.StartOf(from);
  const Time end = run.rate.StartOf(to);
  int64_t count = 0;
  return AdoptWithout(search, [&](const Sample& sample) {
    return sample.stream == stream && IsReading(sample) && sample.arrival >= start &&
           sample.arrival < end && !vital.contains(&sample) && count++ % thinning.stride != 0;
  });
}

// Keeps a walk's shape, and the aim at each press, with far fewer readings.
void ThinReadings(Reducer& search) {
  for (const StreamId stream : BusyStreams(search.now())) {
    for (const Thinning thinning : kThinnings) {
      if (AdoptThinned(search, stream, thinning, 0, search.now().ticks)) break;
    }
  }
}

// Late parts are tried first, because less of the run depends on them.
void ThinParts(Reducer& search) {
  const Case& run = search.now();
  for (Tick parts = 2; parts <= kMostParts; parts *= 2) {
    for (const StreamId stream : BusyStreams(run)) {
      for (Tick part = parts; part > 0; --part) {
        AdoptThinned(search, stream, kThinningOfParts, run.ticks * (part - 1) / parts,
                     run.ticks * part / parts);
      }
    }
  }
}

// Tries to remove runs of things, ever shorter. Returns early once that has halved them, so that
// the other reductions get their turn on the smaller case.
void CutRuns(Reducer& search, const std::function<int64_t()>& count,
             const std::function<bool(int64_t first, int64_t end)>& adopt_without) {
  const int64_t at_first = count();
  for (int64_t length = at_first; length > 0 && count() * 2 > at_first;
       length = length == 1 ? 0 : (length + 1) / 2) {
    for (int64_t first = 0; first < count() && !search.MustStop();) {
      if (!adopt_without(first, std::min(first + length, count()))) first += length;
    }
  }
}

void CutSamples(Reducer& search, Tick more) {
  CutRuns(
      search, [&] { return search.now().data_samples(); },
      [&](int64_t first, int64_t end) {
        int64_t index = -1;
        const auto drop = [&](const Sample& sample) {
          return sample.is_data() && ++index >= first && index < end;
        };
        return AdoptWithout(search, drop, more);
      });
}

void CutSamplesOnly(Reducer& search) { CutSamples(search, 0); }

// Some of the last few samples may only hasten the failure, and a reader would rather have fewer.
void CutSamplesAndWait(Reducer& search) {
  if (search.now().samples.size() <= kFewSamples &&
      search.failure().miss != Failure::Miss::kAbsent) {
    CutSamples(search, search.now().ticks);
  }
}

Reduction CutFromLevel(std::string_view list) {
  return [list](Reducer& search) {
    CutRuns(
        search, [&] { return search.now().items(list); },
        [&](int64_t first, int64_t end) {
          Edit edit = search.now().Unchanged();
          edit.without = {list, first, end};
          return search.Adopt(edit);
        });
  };
}

}  // namespace

std::vector<Reduction> Reductions() {
  return {CutEnd,
          KeepEnds,
          CutParts,
          CutStreams,
          ThinReadings,
          ThinParts,
          CutFromLevel("entities"),
          CutSamplesOnly,
          CutFromLevel("geometry"),
          CloseSilences,
          CutSamplesAndWait};
}

bool DelayOpening(Reducer& search) {
  const Case& run = search.now();
  const Tick delay = search.failure().tick.value_or(0) / run.rate.hz * run.rate.hz;
  for (Tick kept = run.rate.hz; kept * 8 < delay && delay + kept <= run.ticks; kept *= 2) {
    Edit edit = run.EndingAt(kept);
    edit.ticks += delay;
    edit.move.earlier = -delay;
    if (search.Adopt(edit)) return true;
  }
  return false;
}

}  // namespace afield
