// The export for the Foxglove viewer, which cannot draw a trace's own messages.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/base/sink.h"
#include "io/export/foxglove_scene.h"
#include "io/export/foxglove_schemas.h"
#include "io/trace/mcap/mcap_writer.h"

namespace afield {

// Writes a run as an MCAP file that Foxglove's 3D, map and log panels draw. docs/report.md lists
// the topics. Nothing appears at the path until Close.
class FoxgloveExport final : public Sink {
 public:
  explicit FoxgloveExport(OutputFile file) : writer_(std::move(file), "", "afield") {}

  absl::Status OnInputs(Tick tick, std::span<const Sample> samples) override;
  absl::Status OnTick(const Simulation& simulation) override;
  absl::Status Close() { return writer_.Close(); }

 private:
  struct Topic {
    uint16_t channel_id = 0;
    uint32_t sequence = 0;
  };

  void SendFixes(const World& world);
  void SendPoses(const World& world);
  void SendLocations(const World& world);
  void SendScene(const Simulation& simulation);
  void SendEvent(const Event& event, Time time);
  void Send(const std::string& topic, FoxgloveType type, Time time, const std::string& json);

  McapWriter writer_;
  std::map<FoxgloveType, uint16_t> schema_ids_;
  std::map<std::string, Topic> topics_;
  bool out_of_channels_ = false;
  std::vector<Sample> fixes_;  // This tick's, which wait for their streams' roles to be known.
  Scene scene_;
  std::optional<FoxgloveScene> sent_scene_;
};

}  // namespace afield
