// Holds back the samples that a source makes late.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "afield/sample.h"

namespace afield {

// Samples on their way. They leave in order of arrival, and ties leave as they came.
class DeliveryQueue {
 public:
  void Add(Sample sample) {
    const Time arrival = sample.arrival;
    waiting_.emplace(arrival, std::move(sample));
  }

  bool empty() const { return waiting_.empty(); }

  // Appends those that arrive before `until`. What would arrive after the run's end is lost.
  void Deliver(Time until, std::vector<Sample>& samples) {
    while (!waiting_.empty() && waiting_.begin()->first < until) {
      samples.push_back(std::move(waiting_.extract(waiting_.begin()).mapped()));
      if (std::holds_alternative<EndOfRun>(samples.back().payload)) waiting_.clear();
    }
  }

 private:
  std::multimap<Time, Sample> waiting_;
};

}  // namespace afield
