#include "io/frontend/window/playback_controls.h"

#include <SDL.h>

#include <algorithm>

#include "absl/strings/str_format.h"

namespace afield::frontend {
namespace {

constexpr Duration kSkip = Seconds(5);
constexpr Duration kBookmarkNoticed = Seconds(3);
constexpr double kFlyingMps = 4;

}  // namespace

PlaybackControls::PlaybackControls(const Watching& start, TickRate rate, Time end,
                                   std::vector<Bookmark> bookmarks)
    : watching_(start), rate_(rate), end_(end), bookmarks_(std::move(bookmarks)) {
  // No earlier time can be shown.
  for (Bookmark& bookmark : bookmarks_) bookmark.time = std::max(bookmark.time, rate.EndOf(0));
  Seek(start.time);
}

std::string PlaybackControls::Caption() const {
  return absl::StrFormat("%.2f / %.1f s%s%s", watching_.time.seconds(), end_.seconds(),
                         watching_.speed == 1 ? "" : absl::StrFormat("  x%g", watching_.speed),
                         watching_.paused ? "  paused" : "");
}

size_t PlaybackControls::BookmarksUpTo(Time time) const {
  const auto later = std::partition_point(bookmarks_.begin(), bookmarks_.end(),
                                          [time](const Bookmark& b) { return b.time <= time; });
  return static_cast<size_t>(later - bookmarks_.begin());
}

std::string PlaybackControls::BookmarkNotice() const {
  const size_t number = BookmarksUpTo(watching_.time);
  if (number == 0 || watching_.time >= bookmarks_[number - 1].time + kBookmarkNoticed) return "";
  const std::string& note = bookmarks_[number - 1].note;
  return absl::StrFormat("Bookmark %d%s%s", number, note.empty() ? "" : ": ", note);
}

std::vector<double> PlaybackControls::BookmarkPlaces() const {
  std::vector<double> places;
  for (const Bookmark& bookmark : bookmarks_) {
    if (bookmark.time <= end_) places.push_back(bookmark.time.seconds() / end_.seconds());
  }
  return places;
}

void PlaybackControls::SeekBookmark(bool next) {
  const size_t passed = BookmarksUpTo(next ? watching_.time : watching_.time - Duration{1});
  if (passed == (next ? bookmarks_.size() : 0)) return;
  Seek(bookmarks_[next ? passed : passed - 1].time);
  watching_.paused = true;
}

void PlaybackControls::Take(const SDL_Event& event) {
  keys_.Take(event);
  if (event.type == SDL_KEYDOWN) TakeKey(event.key.keysym.sym);
  if (event.type == SDL_MOUSEMOTION && event.motion.state != 0) {
    gaze_.Turn(-2 * event.motion.xrel * Gaze::kRadiansPerPixel,
               -2 * event.motion.yrel * Gaze::kRadiansPerPixel);
  }
}

void PlaybackControls::TakeKey(int key) {
  Watching& now = watching_;
  const auto toggle = [key](int own, bool& on) { on = on != (key == own); };
  toggle(SDLK_SPACE, now.paused);
  toggle(SDLK_h, now.hit_shapes);
  toggle(SDLK_p, now.poses);
  toggle(SDLK_o, now.outline);
  toggle(SDLK_TAB, now.hud);
  toggle(SDLK_F1, now.help);
  if (key == SDLK_PERIOD || key == SDLK_COMMA) {
    now.paused = true;
    Seek(key == SDLK_PERIOD ? rate_.EndOf(rate_.TickAt(now.time))
                            : rate_.StartOf(rate_.TickAt(now.time - Duration{1})));
  }
  if (key == SDLK_RIGHT) Seek(now.time + kSkip);
  if (key == SDLK_LEFT) Seek(now.time - kSkip);
  if (key == SDLK_RIGHTBRACKET || key == SDLK_LEFTBRACKET) SeekBookmark(key == SDLK_RIGHTBRACKET);
  if (key == SDLK_HOME) Seek({});
  if (key == SDLK_END) Seek(end_);
  if (key >= SDLK_0 && key <= SDLK_9) Seek({end_.ns / 10 * (key - SDLK_0)});
  if (key == SDLK_UP) now.speed = std::min(now.speed * 2, 64.0);
  if (key == SDLK_DOWN) now.speed = std::max(now.speed / 2, 1.0 / 16);
  if (key == SDLK_c) {
    now.free_camera = now.free_camera ? std::nullopt : std::optional(shown_from_);
    gaze_ = {Yaw(shown_from_.orientation), Pitch(shown_from_.orientation)};
  }
}

void PlaybackControls::Seek(Time time) {
  watching_.time = std::min(std::max(time, rate_.EndOf(0)), end_);
}

void PlaybackControls::Advance(Duration elapsed, const Pose& shown_from) {
  shown_from_ = shown_from;
  if (!watching_.paused) Seek(watching_.time + Seconds(elapsed.seconds() * watching_.speed));
  if (!watching_.free_camera) return;
  Pose& camera = *watching_.free_camera;
  camera.orientation = gaze_.orientation();
  const Vec3 way = camera.orientation * Vec3{keys_.Axis(SDL_SCANCODE_W, SDL_SCANCODE_S),
                                             keys_.Axis(SDL_SCANCODE_A, SDL_SCANCODE_D)} +
                   kUp * keys_.Axis(SDL_SCANCODE_E, SDL_SCANCODE_Q);
  const double haste = keys_.Axis(SDL_SCANCODE_LSHIFT, SDL_SCANCODE_UNKNOWN) > 0 ? 6 : 1;
  camera.position_m += way * (kFlyingMps * haste * elapsed.seconds());
}

}  // namespace afield::frontend
