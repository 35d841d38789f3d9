include(Bullet)
target_sources(afield_core PRIVATE $<TARGET_OBJECTS:afield_bullet>)
afield_bullet_sources(afield_core
  body.cc
  body_def.cc
  body_set.cc
  bullet/prelude.cc
  casts.cc
  collider.cc
  dynamics_world.cc
  face.cc
  face_contacts.cc
  fast_bodies.cc
  gap.cc
  physics.cc
  stepper.cc
  touches.cc
)
