#include <ode/ode.h>

#include <algorithm>
#include <array>
#include <deque>

#include "tests/bench/physics/pen.h"

namespace afield {
namespace {

class OdeRun final : public PenRun {
 public:
  explicit OdeRun(const Pen& pen) {
    dInitODE2(0);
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

    paddle_ = dGeomGetBody(Add(pen.paddle, pen.PaddleAt({}).position_m));
    dBodySetKinematic(paddle_);
    dBodySetAutoDisableFlag(paddle_, 0);
    for (const Pen::Item& item : pen.items) Add(item.def, item.position_m);
    const Vec3 ahead = pen.PaddleAt(TickRate{}.EndOf(0)).orientation * kForward;
    dBodySetAngularVel(paddle_, 0, 0, Atan2(ahead.y, ahead.x) / TickRate{}.period_s());
  }
  OdeRun(const OdeRun&) = delete;
  OdeRun& operator=(const OdeRun&) = delete;
  ~OdeRun() override {
    dJointGroupDestroy(contacts_);
    dSpaceDestroy(space_);
    dWorldDestroy(world_);
    dCloseODE();
  }

  void Step() override {
    dSpaceCollide(space_, this, [](void* self, dGeomID a, dGeomID b) {
      static_cast<OdeRun*>(self)->Touch(a, b);
    });
    dWorldQuickStep(world_, TickRate{}.period_s());
    dJointGroupEmpty(contacts_);
  }

  size_t CountAwake() const override {
    return static_cast<size_t>(std::count_if(actors_.begin(), actors_.end(), dBodyIsEnabled));
  }

 private:
  struct Surface {
    double friction = 0;
    double restitution = 0;
  };

  dGeomID Add(const BodyDef& def, Vec3 position_m) {
    dGeomID geom = nullptr;
    dMass mass;
    if (const auto* box = std::get_if<Box>(&def.shape.front().primitive)) {
      geom = dCreateBox(space_, box->size_m.x, box->size_m.y, box->size_m.z);
      dMassSetBoxTotal(&mass, def.mass_kg, box->size_m.x, box->size_m.y, box->size_m.z);
    } else {
      const double radius_m = std::get<Sphere>(def.shape.front().primitive).radius_m;
      geom = dCreateSphere(space_, radius_m);
      dMassSetSphereTotal(&mass, def.mass_kg, radius_m);
    }
    dGeomSetData(geom, &surfaces_.emplace_back(Surface{def.friction, def.restitution}));
    if (def.motion != Motion::kStatic) {
      dBodyID body = dBodyCreate(world_);
      dBodySetMass(body, &mass);
      dBodySetLinearVel(body, def.velocity_mps.x, def.velocity_mps.y, def.velocity_mps.z);
      dGeomSetBody(geom, body);
      if (def.motion == Motion::kDynamic) actors_.push_back(body);
    }
    dGeomSetPosition(geom, position_m.x, position_m.y, position_m.z);
    return geom;
  }

  static bool IsAtRest(dGeomID geom) {
    dBodyID body = dGeomGetBody(geom);
    return body == nullptr || dBodyIsEnabled(body) == 0;
  }

  void Touch(dGeomID a, dGeomID b) {
    if (IsAtRest(a) && IsAtRest(b)) return;
    const auto is_actor = [this](dBodyID body) { return body != nullptr && body != paddle_; };
    if (!is_actor(dGeomGetBody(a)) && !is_actor(dGeomGetBody(b))) return;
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

  dWorldID world_ = nullptr;
  dSpaceID space_ = nullptr;
  dJointGroupID contacts_ = nullptr;
  dBodyID paddle_ = nullptr;
  std::vector<dBodyID> actors_;
  std::deque<Surface> surfaces_;
};

}  // namespace

std::unique_ptr<PenRun> RunOnOde(const Pen& pen) { return std::make_unique<OdeRun>(pen); }

}  // namespace afield
