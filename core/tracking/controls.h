#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "afield/game.h"
#include "core/tracking/rig.h"

namespace afield {

// The buttons and axes of one stream, under the names that they are bound to.
class Controls {
 public:
  // `stamp` is the sample's device time, by which a duplicate or a late edge is known. Returns the
  // action's name, unless the button is unbound or the edge has been taken before.
  std::optional<std::string> Take(const ButtonEdge& edge, std::optional<Time> stamp,
                                  const StreamRig& rig, const Vocabulary& vocabulary);
  void Take(const AxesSample& sample, Time measured, const StreamRig& rig,
            const Vocabulary& vocabulary);
  // Centres every axis and releases every button. Returns the actions that were held.
  std::vector<std::string> LetGo();

  bool IsHeld(std::string_view action) const;
  // `index` is the axis's place in the vocabulary.
  double Axis(size_t index) const { return index < axes_.size() ? axes_[index] : 0; }

  void Visit(StateVisitor& state);

 private:
  struct Button {
    // What it holds down, or empty. A release ends that action even if the binding has changed.
    std::string held;
    std::optional<Time> pressed_at;
    std::optional<Time> released_at;

    void Visit(StateVisitor& state);
  };

  std::map<uint32_t, Button> buttons_;
  std::vector<double> axes_;
  std::optional<Time> axes_measured_;
};

}  // namespace afield
