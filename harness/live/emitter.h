#pragma once

#include <memory>
#include <string>

#include "harness/live/line_outlet.h"
#include "io/base/sink.h"
#include "io/base/warn.h"
#include "io/export/export.h"

namespace afield {

// What --emit asks for.
struct Emissions {
  bool events = false;
  bool poses = false;

  bool any() const { return events || poses; }
};

// Streams a run as the JSON Lines that `export` writes. For a reader who falls behind, poses are
// left out, and much later events too.
class Emitter final : public Sink {
 public:
  static absl::StatusOr<std::unique_ptr<Emitter>> Create(Emissions what, int descriptor, Warn warn);

  absl::Status OnTick(const Simulation& simulation) override;
  // Waits for as long as the reader keeps reading. False if it has stopped, or gone.
  bool Finish();
  int64_t dropped_lines() const { return dropped_lines_; }

 private:
  Emitter(int descriptor, Warn warn) : outlet_(descriptor), warn_(std::move(warn)) {}
  void Send(size_t most_waiting_bytes);

  LineOutlet outlet_;
  Warn warn_;
  std::unique_ptr<EventExporter> events_;
  std::unique_ptr<PoseExporter> poses_;
  std::string lines_;
  int64_t dropped_lines_ = 0;
};

}  // namespace afield
