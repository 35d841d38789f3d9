#include "core/physics/body_set.h"

#include <algorithm>
#include <utility>

namespace afield {
namespace {

std::unique_ptr<Body> GeometryBody(int chunk, Collider collider) {
  auto body = std::make_unique<Body>();
  body->def = {
      .motion = Motion::kStatic, .friction = 1, .restitution = 1, .category = Category::kSurface};
  body->awake = false;
  body->chunk = chunk;
  body->collider = std::move(collider);
  return body;
}

}  // namespace

BodySet::BodySet(const Level& level) {
  if (level.ground_m) {
    Body& ground = *geometry_.emplace_back(GeometryBody(kGroundChunk, Collider::Ground()));
    ground.path.start = ground.pose = {kUp * *level.ground_m};
  }
  for (size_t i = 0; i < level.geometry.size(); ++i) {
    const GeometryChunk& chunk = level.geometry[i];
    if (!chunk.triangles.empty()) SetChunk(static_cast<int>(i), chunk);
  }
}

std::vector<std::unique_ptr<Body>>::const_iterator BodySet::PlaceOfChunk(int index) const {
  return std::partition_point(geometry_.begin(), geometry_.end(),
                              [index](const auto& it) { return it->chunk < index; });
}

Body& BodySet::SetChunk(int index, const GeometryChunk& chunk) {
  Collider collider(chunk.vertices_m, chunk.triangles);
  Body* body = Find(Party{.chunk = index});
  if (body == nullptr) {
    body = geometry_.insert(PlaceOfChunk(index), GeometryBody(index, std::move(collider)))->get();
  } else {
    body->collider = std::move(collider);
  }
  body->clip = chunk.kind == GeometryKind::kClip;
  return *body;
}

void BodySet::RemoveChunk(int index) { geometry_.erase(PlaceOfChunk(index)); }

std::ptrdiff_t BodySet::PlaceOf(EntityId id) const {
  return std::lower_bound(ids_.begin(), ids_.end(), id) - ids_.begin();
}

Body* BodySet::Find(EntityId id) const {
  const auto at = static_cast<size_t>(PlaceOf(id));
  return at < ids_.size() && ids_[at] == id ? bodies_[at].get() : nullptr;
}

Body* BodySet::Find(Party party) const {
  if (party.entity) return Find(party.entity);
  const auto found = PlaceOfChunk(party.chunk);
  return found != geometry_.end() && (*found)->chunk == party.chunk ? found->get() : nullptr;
}

Body& BodySet::Add(BodyRecord record) {
  const std::ptrdiff_t at = PlaceOf(record.id);
  ids_.insert(ids_.begin() + at, record.id);
  Body& body = **bodies_.insert(bodies_.begin() + at, std::make_unique<Body>());
  static_cast<BodyRecord&>(body) = std::move(record);
  body.collider.emplace(body.def.shape);
  return body;
}

void BodySet::Remove(Body& body) {
  std::erase(changed_, &body);
  removed_.push_back(body.id);
  const std::ptrdiff_t at = PlaceOf(body.id);
  ids_.erase(ids_.begin() + at);
  bodies_.erase(bodies_.begin() + at);
}

void BodySet::MarkChanged(Body& body, Body::Change change) {
  if (body.change == Body::Change::kNone) changed_.push_back(&body);
  body.change = std::max(body.change, change);
}

void BodySet::Visit(StateVisitor& state) {
  if (state.written_only()) return VisitChanges(state);
  std::vector<BodyRecord> records;
  records.reserve(bodies_.size());
  for (const std::unique_ptr<Body>& body : bodies_) records.push_back(*body);
  state.Field("records", records);
  if (state.restoring()) Restore(std::move(records));
}

void BodySet::VisitChanges(StateVisitor& state) {
  state.Field("removed", removed_);
  removed_.clear();
  for (Body* body : changed_) {
    if (std::exchange(body->change, Body::Change::kNone) == Body::Change::kAll) {
      body->Visit(state);
    } else {
      body->VisitMotion(state);
    }
  }
  changed_.clear();
}

// A checkpoint from a file may hold anything, so a record that makes no sense is left out.
void BodySet::Restore(std::vector<BodyRecord> records) {
  bodies_.clear();
  ids_.clear();
  changed_.clear();
  removed_.clear();
  for (BodyRecord& record : records) {
    const bool in_order = record.id && (ids_.empty() || ids_.back().index < record.id.index);
    const bool accounted_for = record.present || record.def.follows;
    if (in_order && accounted_for && record.IsSound() && !FindMistake(record.def)) {
      Add(std::move(record));
    }
  }
}

}  // namespace afield
