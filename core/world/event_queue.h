// Delivers events to the game during a tick. GameWorld raises into it, and drains it between the
// tick's stages.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "afield/game.h"

namespace afield {

// One tick's events, and the game's reactions to them.
class EventQueue {
 public:
  // A reaction's events are one deeper than their cause. Events beyond either limit are recorded
  // but get no reaction, which ends a cascade that would otherwise never stop.
  static constexpr int kMaxDepth = 64;
  static constexpr size_t kMaxReactions = 100'000;
  static constexpr std::string_view kCascadeStopped = "cascade_stopped";

  void BeginTick();
  void Raise(Event event);
  // Hands the game, in order, every event that it has not yet seen.
  void Deliver(Game& game, World& world);

  std::span<const Event> events() const { return events_; }

 private:
  std::vector<Event> events_;
  std::vector<int> depths_;
  size_t delivered_ = 0;
  int depth_ = 0;
  bool stopped_ = false;
};

}  // namespace afield
