#include "harness/match/node_loop.h"

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/match/cave_node.h"
#include "io/base/json.h"
#include "io/base/output_file.h"

namespace afield {
namespace {

std::string LineOfFrame(const NodeFrame& frame, Duration since_start) {
  return Cat(ToJson(Value::Object{{"frame", frame.frame},
                                  {"tick", frame.tick},
                                  {"hash", DescribeHash(frame.hash)},
                                  {"position_m", frame.world_from_head.position_m},
                                  {"quat_xyzw", frame.world_from_head.orientation},
                                  {"shown_s", since_start.seconds()}}),
             "\n");
}

}  // namespace

absl::Status PlayAsNode(Station& station, MatchGuest& guest, Transport& transport, Clock& clock,
                        const SpectatorOptions& options, Time deadline) {
  std::optional<OutputFile> log;
  if (!options.frame_log.empty()) {
    AFIELD_ASSIGN_OR_RETURN(log, OutputFile::CreateInPlace(options.frame_log));
  }
  GameWindow* window = station.window();
  if (window != nullptr) window->HoldFrames();
  const Time start = clock.Now();
  const auto draw = [&station](const Simulation& simulation) {
    station.Frame(simulation, simulation.world().now());
    return true;
  };
  const auto swap = [&](const NodeFrame& frame) {
    if (window != nullptr) window->Swap();
    if (!log) return;
    const absl::Status written = log->Write(LineOfFrame(frame, clock.Now() - start));
    if (written.ok()) return;
    station.warner()(Cat(written.message(), " The frame log has stopped."));
    log.reset();
  };
  CaveNode node(guest, clock, options.player(), draw, swap);
  const std::vector<Sink*> sinks = station.sinks();
  while (!guest.ended() && clock.Now() < deadline && !station.AskedToStop()) {
    AFIELD_RETURN_IF_ERROR(node.Update(sinks));
    transport.Wait(kSwapRepeat);
  }
  return log ? log->Commit() : absl::OkStatus();
}

}  // namespace afield
