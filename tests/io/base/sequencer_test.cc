#include "io/base/sequencer.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "tests/support/matchers.h"
#include "tests/support/scripted_game.h"

namespace afield {
namespace {

// Hands over `per_poll` samples at each poll whatever their times or, if zero, those that are due.
class ListSource final : public Source {
 public:
  ListSource(std::vector<Sample> samples, size_t per_poll)
      : samples_(std::move(samples)), per_poll_(per_poll) {}

  absl::Status Poll(Time until, const Simulation& /*seen*/, std::vector<Sample>& samples) override {
    for (size_t n = 0;
         has_more() && (per_poll_ == 0 ? samples_[next_].arrival < until : n < per_poll_); ++n) {
      samples.push_back(samples_[next_++]);
    }
    return absl::OkStatus();
  }
  bool has_more() const override { return next_ < samples_.size(); }

 private:
  std::vector<Sample> samples_;
  size_t per_poll_;
  size_t next_ = 0;
};

// Each sample is a press of the button whose number is its place in the list.
std::vector<Sample> Presses(StreamId stream, const std::vector<int>& times_ms) {
  std::vector<Sample> samples = {{.stream = stream, .payload = StreamDeclaration{"s"}}};
  for (const int ms : times_ms) {
    samples.push_back(
        {stream, Time{} + Milliseconds(ms), {}, ButtonEdge{static_cast<uint32_t>(samples.size())}});
  }
  return samples;
}

struct Sequenced {
  std::vector<Sample> samples;
  std::vector<Tick> ticks;
  uint64_t hash = 0;
};

absl::StatusOr<Sequenced> Drain(const std::vector<std::vector<Sample>>& lists,
                                size_t per_poll = 0) {
  Sequencer sequencer;
  for (const auto& list : lists) sequencer.Add(std::make_unique<ListSource>(list, per_poll));
  const auto simulation = StartScript().value();
  Sequenced result;
  while (!sequencer.ended()) {
    const auto taken = sequencer.Take(*simulation);
    if (!taken.ok()) return taken.status();
    result.samples.insert(result.samples.end(), taken->begin(), taken->end());
    result.ticks.resize(result.samples.size(), simulation->ticks());
    simulation->Step(*taken);
  }
  result.hash = simulation->hash();
  return result;
}

TEST(Sequencer, MergesByTimeAndNumbersStreamsInOrderOfDeclaration) {
  const Sequenced run = Drain({Presses(7, {3, 20}), Presses(7, {1, 20})}).value();
  std::vector<StreamId> streams;
  for (const Sample& sample : run.samples) streams.push_back(sample.stream);
  EXPECT_THAT(streams, testing::ElementsAre(0, 1, 1, 0, 0, 1, 0));
  EXPECT_THAT(run.ticks, testing::ElementsAre(0, 0, 0, 0, 2, 2, 2));
  EXPECT_EQ(run.samples.back().payload, Payload(EndOfRun{}));
}

TEST(Sequencer, RefusesASourceThatMisusesItsStreams) {
  EXPECT_THAT(Drain({{{.payload = ButtonEdge{}}}}), FailsWith("without declaring it"));
  EXPECT_THAT(Drain({{Presses(0, {})[0], Presses(0, {})[0]}}), FailsWith("twice"));
}

// Streams with equal times must keep their order however they are later delivered: as they came,
// early, late and in bursts, or merged and as fast as they can be read.
RC_GTEST_PROP(Sequencer, WhateverArrivesIsOrderedOnceAndReplaysUnchanged, ()) {
  const auto times = rc::gen::container<std::vector<int>>(rc::gen::inRange(-20, 60));
  const std::vector<int> first = *times;
  const Sequenced live = Drain({Presses(0, first), Presses(0, first), Presses(3, *times)},
                               *rc::gen::inRange<size_t>(0, 9))
                             .value();
  std::map<StreamId, uint32_t> presses;
  for (size_t i = 0; i < live.samples.size(); ++i) {
    const Sample& sample = live.samples[i];
    RC_ASSERT(sample.sequence == i);
    RC_ASSERT(TickRate{}.TickAt(sample.arrival) == live.ticks[i]);
    RC_ASSERT((i == 0 || sample.arrival >= live.samples[i - 1].arrival));
    if (const auto* edge = std::get_if<ButtonEdge>(&sample.payload)) {
      ++presses[sample.stream];
      RC_ASSERT(edge->button == presses[sample.stream]);
    }
  }
  const Sequenced replayed = Drain({live.samples}).value();
  RC_ASSERT((replayed.samples == live.samples));
  RC_ASSERT(replayed.hash == live.hash);
}

}  // namespace
}  // namespace afield
