// The part of GameWorld that scan patches and World::ReplaceGeometry change.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "afield/room.h"
#include "afield/simulation.h"
#include "afield/world.h"

namespace afield {

// Replaces a level's chunks during a run, and keeps the room that the real ones make. Its state is
// only the hashes of the chunks that differ from the level file's.
class WorldGeometry {
 public:
  // Of those that arrive during a run.
  static constexpr size_t kMostChunks = 65'536;
  static constexpr size_t kMostTriangles = 2'000'000;
  static constexpr size_t kLongestName = 1024;

  // The chunks must outlive this.
  explicit WorldGeometry(std::vector<GeometryChunk>& chunks);

  // Leaves out the triangles that are not sound, and the vertices that none then uses.
  static GeometryChunk Cleaned(const GeometryChunk& chunk);
  // The index that a chunk of this name has.
  std::optional<size_t> Find(const std::string& name) const;
  bool HasRoomFor(const GeometryChunk& chunk) const;
  // Takes a clean chunk, and gives its index unless it changes nothing.
  std::optional<size_t> Replace(GeometryChunk chunk);

  void BeginTick() { changes_.clear(); }
  std::span<const GeometryChange> changes() const { return changes_; }
  // Brought up to date only when it is asked for, so that most games never pay for it.
  const Room& room() const;

  void Visit(StateVisitor& state);
  CheckpointGeometry Save() const;
  // After a restoring Visit, puts in place the chunks that the state names, and lists the indices
  // that it may have changed. False if one is not there or not sound.
  bool Restore(const CheckpointGeometry& stored, std::vector<size_t>& changed);

 private:
  void Put(size_t index, GeometryChunk chunk);

  std::vector<GeometryChunk>& chunks_;
  const size_t level_chunks_;
  std::map<size_t, GeometryChunk>
      originals_;  // The level's own, while others stand in their place.

  std::vector<uint64_t> hashes_;  // By index, and zero for one that is as in the level, or vacant.

  std::map<std::string, size_t> indices_;
  std::set<size_t> vacant_;
  size_t triangles_ = 0;
  std::vector<GeometryChange> changes_;
  mutable Room room_;
  mutable std::set<size_t> not_in_room_;
};

}  // namespace afield
