// The flat drawing that the HUD is made with.
#pragma once

#include <string_view>
#include <vector>

#include "afield/level.h"
#include "io/frontend/draw/flat_vertex.h"
#include "io/trace/lens.h"

namespace afield::frontend {

// Rectangles and lettering over a pane, in pixels from its top left.
class Sheet {
 public:
  // Of a line of text, in dots. A dot is a whole number of pixels.
  static constexpr int kLineDots = 11;

  explicit Sheet(PictureSize size) : size_(size) {}

  PictureSize size() const { return size_; }
  const std::vector<FlatVertex>& triangles() const { return triangles_; }

  void Fill(int left, int top, int width, int height, const Colour& colour);
  // What is not ASCII is shown as a question mark. Returns the width.
  int Write(int left, int top, int dot, std::string_view text, const Colour& colour);
  static int WidthOf(std::string_view text, int dot);

 private:
  PictureSize size_;
  std::vector<FlatVertex> triangles_;
};

}  // namespace afield::frontend
