#pragma once

#include <span>
#include <utility>
#include <vector>

#include "core/physics/body_set.h"
#include "core/physics/dynamics_world.h"
#include "core/physics/step_report.h"

namespace afield {

// Which bodies with a category touch or overlap. Bullet's contact points come and go on a resting
// body and are lost at checkpoints, so the set is kept here, with hysteresis.
class Touches {
 public:
  struct Touch {
    TouchingPair pair{};
    bool passing = false;  // Its response was cancelled.
    bool on_top = false;   // Which faces of a surface it has met.
    bool beside = false;
    double apart_s = 0;

    Body* subject = nullptr;
    Body* object = nullptr;
    std::pair<uint64_t, uint64_t> key{};

    void Visit(StateVisitor& state);
  };

  std::span<const Touch> all() const { return touches_; }
  // Whether one will end by the mere passing of time.
  bool any_ending() const { return any_ending_; }

  void LetPass(const Body& first, const Body& second);
  bool IsPassing(const Body& first, const Body& second) const;
  // Before the solver runs.
  void DropPassingContacts(const DynamicsWorld& world) const;

  // Records that a sweep saw the two meet during this step. The normal points out of the second.
  void NoteMeeting(Body& first, Body& second, Vec3 point_m, Vec3 normal, Vec3 velocity_mps,
                   double impulse_ns);
  // These three follow the move. The second is for a step in which only bodies with no contacts
  // moved.
  void SightSensors(const DynamicsWorld& world, std::span<Body* const> sensors);
  bool MayChange(std::span<Body* const> moved) const;
  void Update(const DynamicsWorld& world, const Tolerances& tolerances, double step_s,
              StepReport& report);
  std::vector<TouchingPair> EndAll(const Body& body);

  void Visit(StateVisitor& state);
  // After a restore. Drops the touches of bodies that are not in the set.
  void Link(const BodySet& bodies);

 private:
  // A sign, in this step, that two bodies are close.
  struct Sighting {
    std::pair<uint64_t, uint64_t> key;
    uint32_t order;    // Makes the sort total.
    uint32_t meeting;  // Its index, if there is no manifold.
    const btPersistentManifold* manifold;
  };
  struct NotedMeeting {
    Body* first;
    Body* second;
    Contact contact;
  };
  using Sightings = std::span<const Sighting>;

  const Touch* Find(const Body& first, const Body& second) const;
  void SightSensor(const DynamicsWorld& world, Body& sensor);
  void Begin(Sightings sightings, StepReport& report);
  void NoticeNewFace(Touch& touch, Sightings sightings, StepReport& report) const;
  bool Lasts(Touch& touch, Sightings sightings, const Tolerances& tolerances, double step_s) const;

  std::vector<Touch> touches_;  // In order of key.
  bool any_passing_ = false;
  bool any_ending_ = false;

  // Used within a step.
  std::vector<NotedMeeting> meetings_;
  std::vector<Sighting> sightings_;
  std::vector<Touch> next_;
};

}  // namespace afield
