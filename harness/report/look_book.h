// The forms of the things that a report draws: a program's models, a level's assets, and bodies'
// shapes. Each is stored once, as solids of one colour, and the page works out their outlines.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "afield/bodies.h"
#include "afield/value.h"
#include "io/frontend/models/model_library.h"

namespace afield {

// As 0xRRGGBB.
int64_t PackedColour(const Colour& colour);

class LookBook {
 public:
  LookBook(std::span<const frontend::Model> models, std::span<const LevelAsset> assets);

  // Each returns an index into the list that Finish gives. A model's limbs are at rest.
  int OfModel(const std::string& name);
  int OfShape(const Shape& shape);

  const frontend::Figure& FigureOf(std::string_view name) const { return library_.Find(name); }
  // The farthest that a look goes from its origin.
  double ReachM(int look) const { return reaches_m_[static_cast<size_t>(look)]; }

  // Appends a line for whatever was left out.
  Value Finish(std::vector<std::string>& thinned) &&;

 private:
  int Keep(std::vector<frontend::Vertex> vertices, Value::Array solids, double reach_m);

  frontend::ModelLibrary library_;
  std::map<std::string, int> models_;
  std::map<std::vector<double>, int> shapes_;  // By their measurements.
  std::map<int, int> balls_;                   // Stand-ins once the book is full, by size.
  Value::Array looks_;
  std::vector<double> reaches_m_;
  size_t bytes_ = 0;
  bool wrapped_ = false;
};

}  // namespace afield
