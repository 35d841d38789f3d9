#include "core/world/world_geometry.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/base/state_visitors.h"
#include "core/base/words.h"
#include "core/scan/triangle_index.h"
#include "core/world/float_mode.h"

namespace afield {
namespace {

// As far as a level's own coordinates go.
constexpr double kFurthestVertexM = 1e5;

StateList ContentsOf(GeometryChunk& chunk) {
  return [&chunk](StateVisitor& state) {
    state.Field("name", chunk.name);
    state.Field("kind", chunk.kind);
    Colour& colour = chunk.colour;
    for (double* part : {&colour.red, &colour.green, &colour.blue, &colour.alpha}) {
      state.Field("colour", *part);
    }
    state.Field("vertices_m", chunk.vertices_m);
    state.Field("triangles", chunk.triangles);
  };
}

// Never zero, which marks the level's own.
uint64_t HashOfContents(std::span<const uint64_t> words) { return HashWords(words) | 1; }

void AddToExtent(const GeometryChunk& chunk, std::optional<scan::Extent>& extent) {
  for (const Vec3& vertex_m : chunk.vertices_m) {
    if (!extent) extent = scan::Extent::Around(vertex_m);
    extent->Add(vertex_m);
  }
}

}  // namespace

WorldGeometry::WorldGeometry(std::vector<GeometryChunk>& chunks)
    : chunks_(chunks), level_chunks_(chunks.size()), hashes_(chunks.size()) {
  for (size_t i = 0; i < chunks.size(); ++i) {
    if (!chunks[i].name.empty()) indices_.emplace(chunks[i].name, i);
    if (chunks[i].kind == GeometryKind::kReal) not_in_room_.insert(i);
  }
}

GeometryChunk WorldGeometry::Cleaned(const GeometryChunk& chunk) {
  constexpr uint32_t kUnused = std::numeric_limits<uint32_t>::max();
  const auto is_sound = [&chunk](uint32_t index) {
    if (index >= chunk.vertices_m.size()) return false;
    const Vec3& v = chunk.vertices_m[index];
    return IsFinite(v) &&
           std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}) <= kFurthestVertexM;
  };
  GeometryChunk clean{chunk.name, std::min(chunk.kind, GeometryKind::kClip), chunk.colour};
  std::vector<uint32_t> new_indices(chunk.vertices_m.size(), kUnused);
  for (size_t i = 0; i + 2 < chunk.triangles.size(); i += 3) {
    const std::span corners(&chunk.triangles[i], 3);
    if (!std::all_of(corners.begin(), corners.end(), is_sound)) continue;
    for (const uint32_t corner : corners) {
      if (new_indices[corner] == kUnused) {
        new_indices[corner] = static_cast<uint32_t>(clean.vertices_m.size());
        clean.vertices_m.push_back(chunk.vertices_m[corner]);
      }
      clean.triangles.push_back(new_indices[corner]);
    }
  }
  return clean;
}

std::optional<size_t> WorldGeometry::Find(const std::string& name) const {
  const auto found = indices_.find(name);
  return found == indices_.end() ? std::nullopt : std::optional(found->second);
}

bool WorldGeometry::HasRoomFor(const GeometryChunk& chunk) const {
  if (chunk.triangles.empty()) return true;
  const std::optional<size_t> index = Find(chunk.name);
  const size_t freed =
      index && chunks_[*index].hash != 0 ? chunks_[*index].triangles.size() / 3 : 0;
  return chunk.name.size() <= kLongestName &&
         triangles_ - freed + chunk.triangles.size() / 3 <= kMostTriangles &&
         (index || !vacant_.empty() || chunks_.size() - level_chunks_ < kMostChunks);
}

// A vacant chunk has no hash, name or triangles.
void WorldGeometry::Put(size_t index, GeometryChunk chunk) {
  GeometryChunk& old = chunks_[index];
  if (old.hash != 0) triangles_ -= old.triangles.size() / 3;
  if (chunk.hash != 0) triangles_ += chunk.triangles.size() / 3;
  not_in_room_.insert(index);
  if (index < level_chunks_) {
    if (old.hash == 0) originals_[index] = std::move(old);
  } else {
    if (Find(old.name) == index) indices_.erase(old.name);
    if (chunk.hash != 0) {
      indices_[chunk.name] = index;
      vacant_.erase(index);
    } else {
      vacant_.insert(index);
    }
  }
  chunks_[index] = std::move(chunk);
}

std::optional<size_t> WorldGeometry::Replace(GeometryChunk chunk) {
  const std::optional<size_t> known = Find(chunk.name);
  if (!known && chunk.triangles.empty()) return std::nullopt;
  const size_t index = known.value_or(vacant_.empty() ? chunks_.size() : *vacant_.begin());
  if (index == chunks_.size()) {
    chunks_.emplace_back();
    hashes_.emplace_back();
  }
  if (index >= level_chunks_ && chunk.triangles.empty()) {
    chunk = {};
  } else {
    chunk.hash = HashOfContents(SaveState(ContentsOf(chunk)));
    if (chunk.hash == chunks_[index].hash) return std::nullopt;
  }
  std::optional<scan::Extent> extent;
  AddToExtent(chunks_[index], extent);
  AddToExtent(chunk, extent);
  if (!extent) return std::nullopt;
  changes_.push_back({static_cast<int>(index), extent->low_m, extent->high_m});
  hashes_[index] = chunk.hash;
  Put(index, std::move(chunk));
  return index;
}

const Room& WorldGeometry::room() const {
  if (not_in_room_.empty()) return room_;
  // A frontend or a bot may be the first to ask, outside any step.
  const StandardFloatMode float_mode;
  const GeometryChunk nothing;
  for (const size_t index : std::exchange(not_in_room_, {})) {
    const bool real = index < chunks_.size() && chunks_[index].kind == GeometryKind::kReal;
    room_.Replace(static_cast<int>(index), real ? chunks_[index] : nothing);
  }
  return room_;
}

void WorldGeometry::Visit(StateVisitor& state) {
  if (!state.written_only()) return state.Field("hashes", hashes_);
  for (const GeometryChange& change : changes_) {
    state.Field("hash", hashes_[static_cast<size_t>(change.chunk)]);
  }
}

CheckpointGeometry WorldGeometry::Save() const {
  CheckpointGeometry stored;
  for (GeometryChunk& chunk : chunks_) {
    if (chunk.hash != 0) stored[chunk.hash] = SaveState(ContentsOf(chunk));
  }
  return stored;
}

bool WorldGeometry::Restore(const CheckpointGeometry& stored, std::vector<size_t>& changed) {
  changes_.clear();
  if (hashes_.size() < level_chunks_ || hashes_.size() - level_chunks_ > kMostChunks) {
    return false;
  }
  for (size_t index = chunks_.size(); index < hashes_.size(); ++index) vacant_.insert(index);
  chunks_.resize(std::max(chunks_.size(), hashes_.size()));
  // All that differs goes before anything comes, since a name may have moved to another index.
  for (size_t index = 0; index < chunks_.size(); ++index) {
    if (chunks_[index].hash == (index < hashes_.size() ? hashes_[index] : 0)) continue;
    changed.push_back(index);
    if (chunks_[index].hash == 0) continue;
    Put(index, index < level_chunks_ ? std::move(originals_[index]) : GeometryChunk{});
  }
  chunks_.resize(hashes_.size());
  vacant_.erase(vacant_.lower_bound(hashes_.size()), vacant_.end());

  for (const size_t index : changed) {
    if (index >= hashes_.size() || hashes_[index] == 0) continue;
    const auto words = stored.find(hashes_[index]);
    GeometryChunk chunk;
    if (words == stored.end() || HashOfContents(words->second) != words->first ||
        !RestoreState(words->second, ContentsOf(chunk))) {
      return false;
    }
    chunk = Cleaned(chunk);
    chunk.hash = words->first;
    if (!HasRoomFor(chunk) || Find(chunk.name).value_or(index) != index) return false;
    Put(index, std::move(chunk));
  }
  return true;
}

}  // namespace afield
