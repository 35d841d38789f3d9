#include <ode/ode.h>

#include <algorithm>
#include <array>
#include <deque>

#include "core/physics/collider.h"
#include "tests/bench/physics/pen.h"

namespace afield {
namespace {

class OdeRun final : public PenRun {
 public:
  explicit OdeRun(const Pen& pen) : pen_(pen) {
    dInitODE2(0);
    dAllocateODEDataForThread(static_cast<unsigned>(dAllocateMaskAll));
    world_ = dWorldCreate();
    space_ = dSweepAndPruneSpaceCreate(nullptr, dSAP_AXES_XYZ);
    contacts_ = dJointGroupCreate(0);
    dWorldSetGravity(world_, 0, 0, -pen.gravity_mps2);
    dWorldSetQuickStepNumIterations(world_, 10);
    dWorldSetContactSurfaceLayer(world_, 0.0003);
    dWorldSetAutoDisableFlag(world_, 1);
    dWorldSetAutoDisableLinearThreshold(world_, 0.02);
    dWorldSetAutoDisableAngularThreshold(world_, 0.1);
    dWorldSetAutoDisableTime(world_, 2);

    paddle_ = Add(pen.paddle, pen.PaddleAt({}).position_m);
    dBodySetKinematic(paddle_);
    dBodySetAutoDisableFlag(paddle_, 0);
    for (const Pen::Item& item : pen.items) items_.push_back(Add(item.def, item.position_m));
    for (const Pen::Link& link : pen.links) Join(link);
    if (!pen.scan.triangles.empty()) AddScan(pen.scan);
    const Vec3 ahead = pen.PaddleAt(TickRate{}.EndOf(0)).orientation * kForward;
    dBodySetAngularVel(paddle_, 0, 0, Atan2(ahead.y, ahead.x) / TickRate{}.period_s());
  }
  OdeRun(const OdeRun&) = delete;
  OdeRun& operator=(const OdeRun&) = delete;
  ~OdeRun() override {
    dJointGroupDestroy(contacts_);
    dSpaceDestroy(space_);
    if (mesh_ != nullptr) dGeomTriMeshDataDestroy(mesh_);
    dWorldDestroy(world_);
    dCloseODE();
  }

  void Step() override {
    if (TickRate{}.StartOf(tick_++) >= Time{} + Pen::kStirring)
      dBodySetAngularVel(paddle_, 0, 0, 0);
    dSpaceCollide(space_, this, [](void* self, dGeomID a, dGeomID b) {
      static_cast<OdeRun*>(self)->Touch(a, b);
    });
    dWorldQuickStep(world_, TickRate{}.period_s());
    dJointGroupEmpty(contacts_);
  }

  std::vector<BodyState> States() const override {
    const auto vector = [](const dReal* v) { return Vec3{v[0], v[1], v[2]}; };
    std::vector<BodyState> states;
    for (dBodyID body : items_) {
      BodyState& state = states.emplace_back(BodyState{{pen_.items[states.size()].position_m}});
      if (body == nullptr) continue;
      const dReal* q = dBodyGetQuaternion(body);
      state = {{vector(dBodyGetPosition(body)), {q[1], q[2], q[3], q[0]}},
               vector(dBodyGetLinearVel(body)),
               vector(dBodyGetAngularVel(body)),
               dBodyIsEnabled(body) != 0};
    }
    return states;
  }

 private:
  struct Surface {
    double friction = 0;
    double restitution = 0;
  };

  struct Hull {
    std::vector<dReal> planes;
    std::vector<dReal> points;
    std::vector<unsigned> polygons;
  };

  dGeomID MakeHull(const ConvexHull& source) {
    const HullPolytope polytope(source.points_m);
    const std::span<const Vec3> vertices_m = polytope.vertices_m;
    Hull& hull = hulls_.emplace_back();
    for (const Vec3& at_m : vertices_m)
      hull.points.insert(hull.points.end(), {at_m.x, at_m.y, at_m.z});
    for (const Polytope::Side& side : polytope.sides) {
      hull.planes.insert(hull.planes.end(),
                         {side.normal.x, side.normal.y, side.normal.z, side.offset_m});
      hull.polygons.push_back(static_cast<unsigned>(side.corners_m.size()));
      for (const Vec3& corner_m : side.corners_m) {
        hull.polygons.push_back(static_cast<unsigned>(
            std::find(vertices_m.begin(), vertices_m.end(), corner_m) - vertices_m.begin()));
      }
    }
    return dCreateConvex(space_, hull.planes.data(), static_cast<unsigned>(polytope.sides.size()),
                         hull.points.data(), static_cast<unsigned>(vertices_m.size()),
                         hull.polygons.data());
  }

  dGeomID Make(const Primitive& primitive) {
    if (const auto* box = std::get_if<Box>(&primitive)) {
      return dCreateBox(space_, box->size_m.x, box->size_m.y, box->size_m.z);
    }
    if (const auto* it = std::get_if<Capsule>(&primitive)) {
      return dCreateCapsule(space_, it->radius_m, it->height_m - 2 * it->radius_m);
    }
    if (const auto* it = std::get_if<Cylinder>(&primitive)) {
      return dCreateCylinder(space_, it->radius_m, it->height_m);
    }
    if (const auto* hull = std::get_if<ConvexHull>(&primitive)) return MakeHull(*hull);
    return dCreateSphere(space_, std::get<Sphere>(primitive).radius_m);
  }

  // Null if it is static.
  dBodyID Add(const BodyDef& def, Vec3 position_m) {
    dBodyID body = def.motion == Motion::kStatic ? nullptr : dBodyCreate(world_);
    for (const ShapePart& part : def.shape) {
      dGeomID geom = Make(part.primitive);
      dGeomSetData(geom, &surfaces_.emplace_back(Surface{def.friction, def.restitution}));
      if (body != nullptr) dGeomSetBody(geom, body);
      dGeomSetPosition(geom, position_m.x, position_m.y, position_m.z);
      const Vec3 offset_m = part.body_from_part.position_m;
      if (offset_m != Vec3{}) dGeomSetOffsetPosition(geom, offset_m.x, offset_m.y, offset_m.z);
    }
    if (body == nullptr) return body;
    const btVector3 inertia = Collider(def.shape).Inertia(def.mass_kg);
    dMass mass;
    dMassSetParameters(&mass, def.mass_kg, 0, 0, 0, inertia.x(), inertia.y(), inertia.z(), 0, 0, 0);
    dBodySetMass(body, &mass);
    dBodySetPosition(body, position_m.x, position_m.y, position_m.z);
    dBodySetLinearVel(body, def.velocity_mps.x, def.velocity_mps.y, def.velocity_mps.z);
    return body;
  }

  void AddScan(const GeometryChunk& scan) {
    mesh_ = dGeomTriMeshDataCreate();
    dGeomTriMeshDataBuildDouble(mesh_, scan.vertices_m.data(), sizeof(Vec3),
                                static_cast<int>(scan.vertices_m.size()), scan.triangles.data(),
                                static_cast<int>(scan.triangles.size()), 3 * sizeof(uint32_t));
    dGeomTriMeshDataPreprocess2(mesh_, 1U << dTRIDATAPREPROCESS_BUILD_FACE_ANGLES, nullptr);
    dGeomSetData(dCreateTriMesh(space_, mesh_, nullptr, nullptr, nullptr),
                 &surfaces_.emplace_back(Surface{1, 1}));
  }

  void Join(const Pen::Link& link) {
    dJointID joint = (link.hinge_axis ? dJointCreateHinge : dJointCreateBall)(world_, nullptr);
    dJointAttach(joint, items_[link.item], link.to_world ? nullptr : items_[link.item - 1]);
    const Vec3 at_m = link.anchor_m;
    if (!link.hinge_axis) return dJointSetBallAnchor(joint, at_m.x, at_m.y, at_m.z);
    dJointSetHingeAnchor(joint, at_m.x, at_m.y, at_m.z);
    dJointSetHingeAxis(joint, link.hinge_axis->x, link.hinge_axis->y, link.hinge_axis->z);
    dJointSetHingeParam(joint, dParamLoStop, -Pen::kHingeLimitRad);
    dJointSetHingeParam(joint, dParamHiStop, Pen::kHingeLimitRad);
  }

  static bool IsAtRest(dGeomID geom) {
    dBodyID body = dGeomGetBody(geom);
    return body == nullptr || dBodyIsEnabled(body) == 0;
  }

  void Touch(dGeomID a, dGeomID b) {
    if (IsAtRest(a) && IsAtRest(b)) return;
    const auto is_actor = [this](dBodyID body) { return body != nullptr && body != paddle_; };
    if (!is_actor(dGeomGetBody(a)) && !is_actor(dGeomGetBody(b))) return;
    if (!pen_.links.empty() && dGeomGetBody(a) != nullptr && dGeomGetBody(b) != nullptr &&
        dAreConnectedExcluding(dGeomGetBody(a), dGeomGetBody(b), dJointTypeContact) != 0) {
      return;
    }
    const auto& first = *static_cast<const Surface*>(dGeomGetData(a));
    const auto& second = *static_cast<const Surface*>(dGeomGetData(b));
    std::array<dContactGeom, 4> points{};
    const int count = dCollide(a, b, points.size(), points.data(), sizeof(dContactGeom));
    for (int i = 0; i < count; ++i) {
      const dContact contact{.surface = {.mode = dContactApprox1 | dContactBounce,
                                         .mu = first.friction * second.friction,
                                         .bounce = first.restitution * second.restitution,
                                         .bounce_vel = 0.2},
                             .geom = points.at(static_cast<size_t>(i))};
      dJointAttach(dJointCreateContact(world_, contacts_, &contact), dGeomGetBody(a),
                   dGeomGetBody(b));
    }
  }

  const Pen& pen_;
  Tick tick_ = 0;
  dTriMeshDataID mesh_ = nullptr;
  std::deque<Hull> hulls_;
  dWorldID world_ = nullptr;
  dSpaceID space_ = nullptr;
  dJointGroupID contacts_ = nullptr;
  dBodyID paddle_ = nullptr;
  std::vector<dBodyID> items_;
  std::deque<Surface> surfaces_;
};

}  // namespace

std::unique_ptr<PenRun> RunOnOde(const Pen& pen) { return std::make_unique<OdeRun>(pen); }

}  // namespace afield
