// Turns a Quake map's fixed brushes into a level's chunks.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "afield/level_making.h"
#include "io/levels/maps/brush.h"
#include "io/levels/maps/chunk_builder.h"
#include "io/levels/maps/quake_map.h"

namespace afield {

// Gathers a map's fixed brushes into one chunk for each texture.
class QuakeGeometry {
 public:
  QuakeGeometry(double metres_per_unit, Remarks& unsupported)
      : metres_per_unit_(metres_per_unit), unsupported_(unsupported) {}

  // An entity's brushes. Those that enclose nothing are listed as unsupported.
  std::vector<Brush> BrushesOf(const QuakeEntity& entity);
  // Adds those of an entity's brushes that block. Liquids are such only in the world itself.
  void Add(const QuakeEntity& entity, bool is_world);
  // Keeps entities out of a brush that is not part of the fixed geometry, such as a door.
  void AddObstacle(Brush brush) { solids_.push_back(std::move(brush)); }

  const std::vector<Brush>& solids() const { return solids_; }
  // Once all have been added. The solids stay.
  std::vector<GeometryChunk> TakeChunks();

 private:
  std::optional<Brush> Enclose(const QuakeBrush& planes);
  ChunkBuilder& ChunkFor(const std::string& texture);

  double metres_per_unit_;
  Remarks& unsupported_;
  std::vector<Brush> solids_;
  std::map<std::string, ChunkBuilder> chunks_;
};

}  // namespace afield
