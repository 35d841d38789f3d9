// The renderer's meshes for what moves: the program's models, and the level's assets.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "afield/figure.h"
#include "core/world/level_assets.h"

namespace afield::frontend {

// Every model that a scene can name, and the unit solids that shapes are stretched from. The meshes
// keep their addresses for as long as this lasts.
class ModelLibrary {
 public:
  // An asset with a model's name takes its place, and moves as a whole as it did.
  explicit ModelLibrary(std::span<const Model> models = {},
                        std::span<const LevelAsset> assets = {});
  ModelLibrary(const ModelLibrary&) = delete;
  ModelLibrary& operator=(const ModelLibrary&) = delete;

  // A gem, if there is none of that name.
  const Figure& Find(std::string_view name) const;

  // Each reaches from -1 to 1 along every axis, and takes its instance's colour.
  const Mesh& cube() const { return cube_; }
  const Mesh& sphere(bool fine) const { return fine ? fine_sphere_ : coarse_sphere_; }
  const Mesh& cylinder() const { return cylinder_; }  // Along z.
  const Mesh& glowing_sphere() const { return glowing_sphere_; }
  const Mesh& disc() const { return disc_; }  // Flat, facing up.

 private:
  std::map<std::string, Figure, std::less<>> figures_;
  Figure unknown_;
  Mesh cube_;
  Mesh fine_sphere_;
  Mesh coarse_sphere_;
  Mesh cylinder_;
  Mesh glowing_sphere_;
  Mesh disc_;
};

}  // namespace afield::frontend
