#include "core/physics/contact_rows.h"

#include <algorithm>
#include <bit>

#include "core/physics/pair_contacts.h"

namespace afield {
namespace {

// Each step undoes this share of an overlap, but for the slop, which keeps a stack still.
constexpr double kOverlapShare = 0.4;
constexpr double kSlopM = 0.0002;
constexpr double kSlowestBounceMps = 0.2;

// Each step starts from all of the last one's normal impulses, and this share of its friction. With
// all of that too, a tall stack sways more and more.
constexpr double kFrictionKept = 0.7;

// A colour is sorted by count of points, and ends with the single points that are likely to be
// idle.
constexpr size_t kKeys = kMostInManifold + 1;

// The inverse masses and inertias of four bodies.
struct Masses {
  Masses(const SolverBodies& bodies, const std::array<uint32_t, 4>& at) {
    const SolverBodies::Slot* slots = bodies.slots.data();
    diagonal = Vec3Lanes::Of(slots[at[0]].diagonal, slots[at[1]].diagonal, slots[at[2]].diagonal,
                             slots[at[3]].diagonal, &inverse_mass);
    mixed = Vec3Lanes::Of(slots[at[0]].mixed, slots[at[1]].mixed, slots[at[2]].mixed,
                          slots[at[3]].mixed);
  }

  Vec3Lanes SpinFrom(const Vec3Lanes& v) const {
    return {diagonal.x * v.x + mixed.x * v.y + mixed.y * v.z,
            mixed.x * v.x + diagonal.y * v.y + mixed.z * v.z,
            mixed.y * v.x + mixed.z * v.y + diagonal.z * v.z};
  }

  Lanes inverse_mass{};
  Vec3Lanes diagonal{};
  Vec3Lanes mixed{};
};

// One point of a manifold, in one lane.
struct PointLane {
  Lanes offset_a;  // With the normal impulse.
  Lanes offset_b;  // With the target.
  Lanes normal;    // With the push's target.
  Lanes friction;  // With 1, if there is a point.
};

PointLane LaneOf(const btManifoldPoint& point, const Body& a, const Body& b, double steps_per_s) {
  const Vec3 offset_a = FromBullet(point.m_positionWorldOnA) - a.pose.position_m;
  const Vec3 offset_b = FromBullet(point.m_positionWorldOnB) - b.pose.position_m;
  const Vec3 normal = FromBullet(point.m_normalWorldOnB);
  // Bodies that are apart may close the gap in this step, and bounce if they would cross it.
  double target_mps = std::max(point.m_distance1, 0.0) * -steps_per_s;
  if (const double restitution = a.restitution * b.restitution; restitution > 0) {
    const double parting_mps = Dot(a.before.At(offset_a) - b.before.At(offset_b), normal);
    if (parting_mps < std::min(target_mps, -kSlowestBounceMps)) {
      target_mps = -parting_mps * restitution;
    }
  }
  const double depth_m = -point.m_distance1 - kSlopM;
  return {Packed(offset_a, point.m_appliedImpulse), Packed(offset_b, target_mps),
          Packed(normal, depth_m > 0 ? depth_m * kOverlapShare : depth_m),
          Packed(FrictionOf(point) * kFrictionKept, 1)};
}

}  // namespace

// The movements of a batch's eight bodies, while its points are solved.
class ContactRows::Quad {
 public:
  [[gnu::always_inline]] Quad(const Batch& batch, SlotMotion* all)
      : batch_(batch),
        all_(all),
        linear_a_(Load(batch.a, &SlotMotion::linear)),
        angular_a_(Load(batch.a, &SlotMotion::angular)),
        linear_b_(Load(batch.b, &SlotMotion::linear)),
        angular_b_(Load(batch.b, &SlotMotion::angular)) {}

  [[gnu::always_inline]] Lanes SpeedAlong(const Row& row) const {
    return Dot(row.direction, linear_a_ - linear_b_) +
           (Dot(row.arm_a, angular_a_) - Dot(row.arm_b, angular_b_));
  }

  [[gnu::always_inline]] void Apply(const Row& row, Lanes impulse) {
    linear_a_ = linear_a_ + row.direction * (impulse * batch_.inverse_mass_a);
    linear_b_ = linear_b_ - row.direction * (impulse * batch_.inverse_mass_b);
    angular_a_ = angular_a_ + row.spin_a * impulse;
    angular_b_ = angular_b_ - row.spin_b * impulse;
  }

  [[gnu::always_inline]] void Apply(const Friction& friction, Lanes first, Lanes second) {
    const auto& [u, v] = friction.rows;
    const Vec3Lanes impulse = u.direction * first + v.direction * second;
    linear_a_ = linear_a_ + impulse * batch_.inverse_mass_a;
    linear_b_ = linear_b_ - impulse * batch_.inverse_mass_b;
    angular_a_ = angular_a_ + (u.spin_a * first + v.spin_a * second);
    angular_b_ = angular_b_ - (u.spin_b * first + v.spin_b * second);
  }

  [[gnu::always_inline]] void Press(const Normal& row, Lanes target, Lanes& total) {
    const Lanes before = total;
    total = Max(before + (target - SpeedAlong(row)) * row.mass, Lanes{});
    Apply(row, total - before);
  }

  [[gnu::always_inline]] void Store() const {
    Store(linear_a_, batch_.to_a, &SlotMotion::linear);
    Store(angular_a_, batch_.to_a, &SlotMotion::angular);
    Store(linear_b_, batch_.to_b, &SlotMotion::linear);
    Store(angular_b_, batch_.to_b, &SlotMotion::angular);
  }

 private:
  using Slots = std::array<uint32_t, 4>;

  [[gnu::always_inline]] Vec3Lanes Load(const Slots& at, Lanes SlotMotion::*part) const {
    return Vec3Lanes::Of(all_[at[0]].*part, all_[at[1]].*part, all_[at[2]].*part,
                         all_[at[3]].*part);
  }
  [[gnu::always_inline]] void Store(const Vec3Lanes& v, const Slots& at,
                                    Lanes SlotMotion::*part) const {
    v.Store(all_[at[0]].*part, all_[at[1]].*part, all_[at[2]].*part, all_[at[3]].*part);
  }

  const Batch& batch_;
  SlotMotion* all_;
  Vec3Lanes linear_a_;
  Vec3Lanes angular_a_;
  Vec3Lanes linear_b_;
  Vec3Lanes angular_b_;
};

void ContactRows::Build(std::span<btPersistentManifold* const> manifolds, double step_s) {
  keyed_.clear();
  batches_.clear();
  points_ = 0;
  any_overlap_ = false;
  uint32_t colours = 0;
  for (size_t i = 0; i < manifolds.size(); ++i) {
    PrefetchAhead(manifolds, i);
    btPersistentManifold* manifold = manifolds[i];
    Body& a = Body::Of(manifold->getBody0());
    Body& b = Body::Of(manifold->getBody1());
    if (manifold->getNumContacts() == 0 || (!a.dynamic() && !b.dynamic())) continue;
    const Entry entry{manifold, bodies_.SlotOf(a), bodies_.SlotOf(b)};
    uint64_t& of_a = bodies_.slots[entry.a].colours;
    uint64_t& of_b = bodies_.slots[entry.b].colours;
    const auto colour = static_cast<uint32_t>(std::countr_one(of_a | of_b));
    const uint64_t bit = colour < kColours ? uint64_t{1} << colour : 0;
    if (a.dynamic()) of_a |= bit;
    if (b.dynamic()) of_b |= bit;
    colours = std::max(colours, colour + 1);
    const btManifoldPoint& point = manifold->getContactPoint(0);
    const auto count = static_cast<size_t>(manifold->getNumContacts());
    const bool idle = count == 1 && point.m_appliedImpulse == 0 && point.m_distance1 > 0;
    keyed_.emplace_back(static_cast<uint32_t>(colour * kKeys + kMostInManifold - count + idle),
                        entry);
  }

  // A counting sort, after which each key's count has become its end.
  ends_.assign(colours * kKeys + 1, 0);
  for (const auto& [key, entry] : keyed_) ++ends_[key + 1];
  for (size_t key = 1; key < ends_.size(); ++key) ends_[key] += ends_[key - 1];
  sorted_.resize(keyed_.size());
  for (const auto& [key, entry] : keyed_) sorted_[ends_[key]++] = entry;

  size_t next = 0;
  for (size_t colour = 0; colour < colours; ++colour) {
    const size_t end = ends_[(colour + 1) * kKeys - 1];
    while (next < end) {
      const size_t count = colour < kColours ? std::min<size_t>(4, end - next) : 1;
      for (size_t i = next + count; i < std::min(next + 2 * count, sorted_.size()); ++i) {
        PrefetchContacts(*sorted_[i].manifold);
      }
      AddBatch(std::span(sorted_).subspan(next, count), step_s);
      next += count;
    }
  }
}

void ContactRows::AddBatch(std::span<const Entry> entries, double step_s) {
  Batch& batch = batches_.emplace_back();
  batch.to_a.fill(SolverBodies::kSpare);
  batch.to_b.fill(SolverBodies::kSpare);
  batch.first = points_;
  batch.count = static_cast<uint32_t>(entries[0].manifold->getNumContacts());
  points_ += batch.count;
  if (normals_.size() < points_) {
    normals_.resize(points_);
    frictions_.resize(points_);
  }
  std::array<std::array<PointLane, 4>, kMostInManifold> points;
  for (auto& lanes : std::span(points).first(batch.count))
    lanes.fill(PointLane{.normal = Lanes{0, 0, 1, 0}});
  batch.slippery = true;
  const double steps_per_s = 1 / step_s;
  for (size_t lane = 0; lane < entries.size(); ++lane) {
    const btPersistentManifold& manifold = *(batch.manifolds[lane] = entries[lane].manifold);
    batch.a[lane] = entries[lane].a;
    batch.b[lane] = entries[lane].b;
    const Body& a = Body::Of(manifold.getBody0());
    const Body& b = Body::Of(manifold.getBody1());
    batch.to_a[lane] = a.dynamic() ? a.slot : SolverBodies::kSpare;
    batch.to_b[lane] = b.dynamic() ? b.slot : SolverBodies::kSpare;
    batch.friction[lane] = static_cast<float>(a.friction * b.friction);
    batch.slippery = batch.slippery && batch.friction[lane] == 0;
    for (int i = 0; i < manifold.getNumContacts(); ++i) {
      const PointLane& point = points[static_cast<size_t>(i)][lane] =
          LaneOf(manifold.getContactPoint(i), a, b, steps_per_s);
      any_overlap_ = any_overlap_ || point.normal[3] > 0;
    }
  }

  const Masses a(bodies_, batch.a);
  const Masses b(bodies_, batch.b);
  batch.inverse_mass_a = a.inverse_mass;
  batch.inverse_mass_b = b.inverse_mass;
  Quad quad(batch, bodies_.twists.data());
  for (uint32_t i = 0; i < batch.count; ++i) {
    const auto across = [&lanes = points[i]](Lanes PointLane::*part, Lanes& fourth) {
      return Vec3Lanes::Of(lanes[0].*part, lanes[1].*part, lanes[2].*part, lanes[3].*part, &fourth);
    };
    Normal& normal = normals_[batch.first + i];
    Lanes present{};
    const Vec3Lanes offset_a = across(&PointLane::offset_a, normal.impulse);
    const Vec3Lanes offset_b = across(&PointLane::offset_b, normal.target);
    const Vec3Lanes n = across(&PointLane::normal, normal.push_target);
    const Vec3Lanes rubbing = across(&PointLane::friction, present);
    // Returns the speed that one newton second gives. An empty lane gets 1, to divide by.
    const auto fill = [&](Row& row, const Vec3Lanes& direction) {
      row.direction = direction;
      row.arm_a = Cross(offset_a, direction);
      row.arm_b = Cross(offset_b, direction);
      row.spin_a = a.SpinFrom(row.arm_a);
      row.spin_b = b.SpinFrom(row.arm_b);
      return a.inverse_mass + b.inverse_mass + Dot(row.arm_a, row.spin_a) +
             Dot(row.arm_b, row.spin_b) + (1 - present);
    };
    normal.mass = present / fill(normal, n);
    normal.push = Lanes{};
    quad.Apply(normal, normal.impulse);
    batch.pressed = batch.pressed || AnyPositive(normal.impulse);
    if (batch.slippery) continue;

    // Two directions across the normal, as in Duff and others, "Building an Orthonormal Basis,
    // Revisited".
    const Lanes sign = n.z < 0 ? Splat(-1) : Splat(1);
    const Lanes scale = -1 / (sign + n.z);
    const Lanes shear = n.x * n.y * scale;
    Friction& friction = frictions_[batch.first + i];
    auto& [u, v] = friction.rows;
    const Lanes uu = fill(u, {1 + sign * n.x * n.x * scale, sign * shear, -sign * n.x});
    const Lanes vv = fill(v, {shear, sign + n.y * n.y * scale, -n.y});
    // Both share one mass, or friction would not oppose a slide squarely. It is their mean, as far
    // as the direction that yields most allows.
    const Lanes uv = Dot(u.arm_a, v.spin_a) + Dot(u.arm_b, v.spin_b);
    const Lanes half = (uu - vv) * 0.5F;
    const Lanes most = vv + half + Sqrt(half * half + uv * uv);
    friction.mass = present / Max(most * 0.7F, vv + half);
    u.impulse = Dot(rubbing, u.direction);
    v.impulse = Dot(rubbing, v.direction);
    quad.Apply(friction, u.impulse, v.impulse);
  }
  quad.Store();
}

void ContactRows::SolveTwists() {
  for (Batch& batch : batches_) {
    Quad quad(batch, bodies_.twists.data());
    const std::span<Normal> normals(normals_.data() + batch.first, batch.count);
    Lanes pressure{};
    for (Normal& row : normals) {
      quad.Press(row, row.target, row.impulse);
      pressure += row.impulse;
    }
    batch.pressed = batch.pressed || AnyPositive(pressure);
    if (!batch.pressed) continue;
    for (uint32_t i = 0; i < batch.count && !batch.slippery; ++i) {
      Friction& friction = frictions_.data()[batch.first + i];
      auto& [u, v] = friction.rows;
      const Lanes first = u.impulse - quad.SpeedAlong(u) * friction.mass;
      const Lanes second = v.impulse - quad.SpeedAlong(v) * friction.mass;
      const Lanes most = normals.data()[i].impulse * batch.friction;
      const Lanes share = most / Max(Sqrt(first * first + second * second), most + 1e-18F);
      quad.Apply(friction, first * share - u.impulse, second * share - v.impulse);
      u.impulse = first * share;
      v.impulse = second * share;
    }
    // The corners of a face settle their shares slowly, and a stack would lean meanwhile.
    if (batch.count > 2) {
      for (Normal& row : normals) quad.Press(row, row.target, row.impulse);
    }
    quad.Store();
  }
}

void ContactRows::SolvePushes() {
  for (const Batch& batch : batches_) {
    Quad quad(batch, bodies_.pushes.data());
    for (Normal& row : std::span(normals_.data() + batch.first, batch.count)) {
      quad.Press(row, row.push_target, row.push);
    }
    quad.Store();
  }
}

void ContactRows::StoreImpulses() const {
  for (const Batch& batch : batches_) {
    for (const btPersistentManifold* later :
         (&batch + std::min<std::ptrdiff_t>(2, &batches_.back() - &batch))->manifolds) {
      if (later != nullptr) PrefetchContacts(*later);
    }
    for (uint32_t i = 0; i < batch.count; ++i) {
      const Lanes impulse = normals_[batch.first + i].impulse;
      const auto& [u, v] = frictions_[batch.first + i].rows;
      const Vec3Lanes rubbing =
          batch.slippery ? Vec3Lanes{} : u.direction * u.impulse + v.direction * v.impulse;
      for (size_t lane = 0; lane < 4; ++lane) {
        btPersistentManifold* manifold = batch.manifolds[lane];
        if (manifold == nullptr || manifold->getNumContacts() <= static_cast<int>(i)) break;
        btManifoldPoint& point = manifold->getContactPoint(static_cast<int>(i));
        if (!std::isfinite(impulse[lane] + rubbing.x[lane])) continue;
        SetImpulses(point, impulse[lane], {rubbing.x[lane], rubbing.y[lane], rubbing.z[lane]});
      }
    }
  }
}

}  // namespace afield
