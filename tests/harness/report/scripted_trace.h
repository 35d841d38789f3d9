#pragma once

#include "harness/run/trace_run.h"
#include "io/host/recorder.h"
#include "tests/support/matchers.h"
#include "tests/support/scripted_game.h"

namespace afield {

struct ScriptedRun {
  Script script{};
  std::vector<Sample> samples{};
  double duration_s = 1;
  Value level = Value::Object{};  // Merged into bare ground.
};

// Records the run at `path`, and opens the trace.
inline TraceReader RecordScript(const ScriptedRun& plan, const std::string& path) {
  RunSetup setup{.game = "scripted",
                 .level = Value::Object{{"afield_level", 1}, {"game", "scripted"}}};
  setup.level.Merge(plan.level);
  Run run = Run::Create(ScriptedGame(plan.script), setup).value();
  run.Add(SourceOf(plan.samples));
  run.SetLength(TicksIn(Seconds(plan.duration_s), run.rate()));
  const std::unique_ptr<Recorder> recorder = Recorder::Create({path, true}, {}, run, {}).value();
  EXPECT_THAT(run.Play({recorder.get()}), IsOk());
  EXPECT_THAT(recorder->Close(), IsOk());
  return TraceReader::Open(path).value();
}

}  // namespace afield
