// Sources that play a list of samples, for testing what wraps them.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "afield/source.h"

namespace afield {

// Declares stream `id`, named after its role, and gives it `payload(t_s)` at a steady rate.
std::vector<Sample> SteadyStream(StreamId id, const Role& role, double rate_hz, double duration_s,
                                 const std::function<Payload(double)>& payload);

// Plays the streams together. Like a bot, one that is `endless` never says that it has more.
std::unique_ptr<Source> Scripted(const std::vector<std::vector<Sample>>& streams,
                                 bool endless = false);

// Polls at 120 Hz until the source has no more, and checks that it keeps a Source's promises.
std::vector<Sample> Drained(std::unique_ptr<Source> source);

template <typename T>
std::vector<Sample> OfKind(std::vector<Sample> samples) {
  std::erase_if(samples, [](const Sample& s) { return !std::holds_alternative<T>(s.payload); });
  return samples;
}

inline double MeasuredS(const Sample& sample) {
  return sample.device_time.value_or(sample.arrival).seconds();
}

}  // namespace afield
