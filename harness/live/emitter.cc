#include "harness/live/emitter.h"

#include <algorithm>

#include "afield/simulation.h"
#include "core/base/status_macros.h"

namespace afield {
namespace {

constexpr size_t kMostWaitingBeforePoses = size_t{1} << 20;
constexpr size_t kMostWaitingBeforeEvents = size_t{16} << 20;
constexpr Duration kPatienceWithReader = Seconds(2);

}  // namespace

absl::StatusOr<std::unique_ptr<Emitter>> Emitter::Create(Emissions what, int descriptor,
                                                         Warn warn) {
  std::unique_ptr<Emitter> emitter(new Emitter(descriptor, std::move(warn)));
  if (what.events) {
    AFIELD_ASSIGN_OR_RETURN(emitter->events_, MakeEventExporter({}));
  }
  if (what.poses) {
    AFIELD_ASSIGN_OR_RETURN(emitter->poses_, MakePoseExporter({}));
  }
  return emitter;
}

absl::Status Emitter::OnTick(const Simulation& simulation) {
  const World& world = simulation.world();
  if (poses_ != nullptr) {
    for (const Role& role : world.roles()) {
      AFIELD_RETURN_IF_ERROR(poses_->Add(world.tick(), world.now(), role,
                                         world.PoseAt(role, world.now()), nullptr, lines_));
    }
    Send(kMostWaitingBeforePoses);
  }
  if (events_ != nullptr) {
    for (const Event& event : simulation.events()) {
      AFIELD_RETURN_IF_ERROR(events_->Add(world.tick(), world.now(), event, lines_));
    }
    Send(kMostWaitingBeforeEvents);
  }
  return absl::OkStatus();
}

void Emitter::Send(size_t most_waiting_bytes) {
  if (!outlet_.Send(lines_, most_waiting_bytes)) {
    if (dropped_lines_ == 0) {
      warn_(outlet_.broken() ? "--emit: standard output has been closed. The game goes on."
                             : "--emit: standard output is not being read, so lines are left out "
                               "until it is. The game goes on.");
    }
    dropped_lines_ += std::count(lines_.begin(), lines_.end(), '\n');
  }
  lines_.clear();
}

bool Emitter::Finish() {
  if (outlet_.Drain(kPatienceWithReader)) return true;
  if (dropped_lines_ == 0) warn_("--emit: the last lines were not read from standard output.");
  return false;
}

}  // namespace afield
