#pragma once

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "afield/source.h"
#include "io/import/recording.h"
#include "io/import/time_repair.h"

namespace afield {

// One channel of one part, and where it goes in the run.
struct Track {
  InputPart part;
  uint32_t channel = 0;
  int64_t count = 0;  // Of its readings, once repaired.
  TimeRules rules{};
  Duration to_utc{};  // Added to its times, where they are dates.
  Duration to_run{};  // Added to its times.
  StreamId stream = 0;
};

// Merges tracks by time. Each is read by itself, so that memory stays bounded however the devices
// are interleaved in their file.
class ImportSource final : public Source {
 public:
  static absl::StatusOr<std::unique_ptr<ImportSource>> Make(std::vector<StreamDeclaration> streams,
                                                            std::vector<Track> tracks,
                                                            Duration max_gap);
  ~ImportSource() override;

  absl::Status Poll(Time until, const Simulation& /*seen*/, std::vector<Sample>& samples) override {
    return Poll(until, samples);
  }
  // A recording needs nothing from the simulation.
  absl::Status Poll(Time until, std::vector<Sample>& samples);
  bool has_more() const override { return next_ != nullptr; }

 private:
  class Cursor;

  ImportSource(std::vector<StreamDeclaration> streams, Duration max_gap);
  void ChooseNext();

  std::vector<StreamDeclaration> undeclared_;
  std::vector<std::unique_ptr<Cursor>> cursors_;
  Duration max_gap_;
  Cursor* next_ = nullptr;
  Time next_arrival_;
  Duration cut_;  // From the silences so far.
};

}  // namespace afield
