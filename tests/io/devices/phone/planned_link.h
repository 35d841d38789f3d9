// A plan for some URIs, and a link that only keeps what a seat delivers.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "io/devices/device_driver.h"

namespace afield {

class PlannedLink final : public DeviceLink {
 public:
  explicit PlannedLink(const std::vector<std::string>& uris) {
    for (const std::string& text : uris) {
      DeviceUri& uri = plan.uris.emplace_back(DeviceUri::Parse(text).value());
      plan.streams.push_back({uri.text, uri.role.value_or(Role{}), DeviceClock::kFree});
    }
  }

  Time Now() override { return now; }
  bool Wait(std::span<pollfd> /*descriptors*/, Duration /*timeout*/) override { return true; }
  StreamId Declare(StreamDeclaration declaration) override {
    now = now + Duration{1000};
    plan.streams.push_back(std::move(declaration));
    return static_cast<StreamId>(plan.streams.size() - 1);
  }
  // As in a run, nothing arrives before the last declaration.
  void Deliver(Sample sample) override {
    sample.arrival = std::max(sample.arrival, now);
    samples.push_back(std::move(sample));
  }
  void Up(StreamId /*stream*/) override {}
  void Down(StreamId /*stream*/, std::string_view why) override { remarks += why; }
  void Note(StreamId /*stream*/, std::string_view remark) override { remarks += remark; }

  const StreamDeclaration& StreamOf(const Sample& sample) const {
    return plan.streams.at(sample.stream);
  }

  Time now;
  Value rig;
  const Warn warn;
  DevicePlan plan{.rig = rig, .warn = warn};
  std::vector<Sample> samples;
  std::string remarks;
};

}  // namespace afield
