// Watching a trace in a window: pausing, seeking and the free camera.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "afield/time.h"
#include "io/frontend/window/steering_keys.h"
#include "io/trace/bookmarks.h"

namespace afield::frontend {

// What the person who watches a trace has asked for.
struct Watching {
  Time time{};
  bool paused = false;
  double speed = 1;
  std::optional<Pose> free_camera{};
  bool hit_shapes = false;
  bool poses = false;
  bool outline = false;
  bool hud = true;
  bool help = false;
};

// The keys and the mouse of `afield view`.
class PlaybackControls {
 public:
  static constexpr std::string_view kHelp =
      "Space pauses. Comma and full stop step a tick. Left and Right seek 5 s, 0 to 9 seek by "
      "tenths, and Home and End go there. [ and ] seek bookmarks. Up and Down change the speed. C "
      "frees the camera: drag "
      "to "
      "look, and fly with W A S D Q E and Shift. H shows hit shapes, P raw and fused poses, O "
      "outlines, Tab the status bar, and F1 this. Escape quits.";

  // `bookmarks` are in order.
  PlaybackControls(const Watching& start, TickRate rate, Time end,
                   std::vector<Bookmark> bookmarks = {});

  const Watching& watching() const { return watching_; }
  // Such as "12.50 / 30.0 s  paused".
  std::string Caption() const;
  // Such as "Bookmark 2: wrong wall", for a few seconds from each. Otherwise empty.
  std::string BookmarkNotice() const;
  // Where they are in the trace, each from 0 to 1.
  std::vector<double> BookmarkPlaces() const;

  void Take(const SDL_Event& event);
  // Moves on by so much real time. A camera that is freed starts from where `shown_from` is.
  void Advance(Duration elapsed, const Pose& shown_from);

 private:
  void TakeKey(int key);
  void Seek(Time time);
  void SeekBookmark(bool next);
  size_t BookmarksUpTo(Time time) const;

  Watching watching_;
  TickRate rate_;
  Time end_;
  std::vector<Bookmark> bookmarks_;
  SteeringKeys keys_;
  Gaze gaze_;
  Pose shown_from_;
};

}  // namespace afield::frontend
