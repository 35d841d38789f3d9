#include "tests/bench/scaling/library_jobs.h"

#include "afield.h"
#include "afield/testing/test_world.h"
#include "afield/testing/variations.h"
#include "games/shooter/rules/shooter.h"

namespace afield {

bool PlayInTestWorld(const std::string& trace) {
  const RecordedPlay recording(trace);
  TestWorld world(ShooterGame(), recording.level_json(), {.rig_json = recording.rig_json()});
  world.Feed(recording.Varied({.lasts = recording.length()}));
  world.Play();
  return !world.events("fired").empty();
}

bool PlayThroughC(const std::string& trace) {
  afield_host host{};
  if (afield_host_replay(trace.c_str(), nullptr, &host) != AFIELD_OK) return false;
  size_t count = 0;
  for (afield_progress progress{}; progress.ended == 0;) {
    afield_events events{};
    if (afield_host_step(host) != AFIELD_OK || afield_host_events(host, &events) != AFIELD_OK ||
        afield_host_progress(host, &progress) != AFIELD_OK) {
      return false;
    }
    count += events.count;
  }
  return afield_host_destroy(host) == AFIELD_OK && count > 0;
}

}  // namespace afield
