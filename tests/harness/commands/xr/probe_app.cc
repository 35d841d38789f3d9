#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstring>
#include <fstream>

#include "tests/harness/commands/xr/probe.h"

namespace probe {

ProbeApp::ProbeApp(std::vector<const char*> extensions) {
  XrInstanceCreateInfo info{XR_TYPE_INSTANCE_CREATE_INFO};
  info.applicationInfo = {"probe", 1, "", 0, XR_MAKE_VERSION(1, 0, 0)};
  info.enabledExtensionCount = static_cast<uint32_t>(extensions.size());
  info.enabledExtensionNames = extensions.data();
  PROBE_OK(xrCreateInstance(&info, &instance));
  const XrSystemGetInfo form{XR_TYPE_SYSTEM_GET_INFO, nullptr, XR_FORM_FACTOR_HEAD_MOUNTED_DISPLAY};
  PROBE_OK(xrGetSystem(instance, &form, &system));
  hands = {Path("/user/hand/left"), Path("/user/hand/right")};
}

void ProbeApp::CreateSession(const void* binding) {
  const XrSessionCreateInfo info{XR_TYPE_SESSION_CREATE_INFO, binding, 0, system};
  PROBE_OK(xrCreateSession(instance, &info, &session));
}

bool ProbeApp::PollEvents() {
  for (XrEventDataBuffer event{XR_TYPE_EVENT_DATA_BUFFER};
       xrPollEvent(instance, &event) == XR_SUCCESS; event.type = XR_TYPE_EVENT_DATA_BUFFER) {
    if (event.type != XR_TYPE_EVENT_DATA_SESSION_STATE_CHANGED) continue;
    states.push_back(reinterpret_cast<XrEventDataSessionStateChanged&>(event).state);
    if (states.back() == XR_SESSION_STATE_READY) {
      const XrSessionBeginInfo info{XR_TYPE_SESSION_BEGIN_INFO, nullptr,
                                    XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO};
      PROBE_OK(xrBeginSession(session, &info));
    } else if (states.back() == XR_SESSION_STATE_STOPPING) {
      if (renderer.joinable()) renderer.join();
      PROBE_OK(xrEndSession(session));
    }
  }
  return states.back() != XR_SESSION_STATE_EXITING;
}

void ProbeApp::Play(const std::function<void(const XrFrameState&)>& frame) {
  while (PollEvents()) {
    XrFrameState state{XR_TYPE_FRAME_STATE};
    PROBE_OK(xrWaitFrame(session, nullptr, &state));
    if (Sync() == XR_SUCCESS) frame(state);
  }
  PROBE_OK(xrDestroyInstance(instance));
}

XrPath ProbeApp::Path(const std::string& text) const {
  XrPath path = XR_NULL_PATH;
  PROBE_OK(xrStringToPath(instance, text.c_str(), &path));
  return path;
}

XrActionSet ProbeApp::NewSet(const char* name, uint32_t priority) const {
  XrActionSetCreateInfo info{.type = XR_TYPE_ACTION_SET_CREATE_INFO, .priority = priority};
  std::strcpy(info.actionSetName, name);
  std::strcpy(info.localizedActionSetName, name);
  XrActionSet set = XR_NULL_HANDLE;
  PROBE_OK(xrCreateActionSet(instance, &info, &set));
  return set;
}

XrAction ProbeApp::NewAction(XrActionSet set, const char* name, XrActionType type) const {
  XrActionCreateInfo info{XR_TYPE_ACTION_CREATE_INFO, nullptr, "", type, 2, hands.data()};
  std::strcpy(info.actionName, name);
  std::strcpy(info.localizedActionName, name);
  XrAction action = XR_NULL_HANDLE;
  PROBE_OK(xrCreateAction(set, &info, &action));
  return action;
}

XrResult ProbeApp::Suggest(const char* profile,
                           const std::vector<std::pair<XrAction, std::string>>& bindings) const {
  std::vector<XrActionSuggestedBinding> list;
  list.reserve(bindings.size());
  for (const auto& [action, path] : bindings) list.push_back({action, Path("/user/hand/" + path)});
  const XrInteractionProfileSuggestedBinding info{
      XR_TYPE_INTERACTION_PROFILE_SUGGESTED_BINDING, nullptr,
      Path(std::string("/interaction_profiles/") + profile), static_cast<uint32_t>(list.size()),
      list.data()};
  return xrSuggestInteractionProfileBindings(instance, &info);
}

void ProbeApp::Attach(std::vector<XrActionSet> sets) {
  const XrSessionActionSetsAttachInfo info{XR_TYPE_SESSION_ACTION_SETS_ATTACH_INFO, nullptr,
                                           static_cast<uint32_t>(sets.size()), sets.data()};
  PROBE_OK(xrAttachSessionActionSets(session, &info));
  for (XrActionSet set : sets) active.push_back({set, XR_NULL_PATH});
}

XrResult ProbeApp::Sync() const {
  const XrActionsSyncInfo info{XR_TYPE_ACTIONS_SYNC_INFO, nullptr,
                               static_cast<uint32_t>(active.size()), active.data()};
  return xrSyncActions(session, &info);
}

XrSpace ProbeApp::NewSpace(XrReferenceSpaceType type, XrPosef pose) const {
  const XrReferenceSpaceCreateInfo info{XR_TYPE_REFERENCE_SPACE_CREATE_INFO, nullptr, type, pose};
  XrSpace space = XR_NULL_HANDLE;
  PROBE_OK(xrCreateReferenceSpace(session, &info, &space));
  return space;
}

XrSpace ProbeApp::NewSpace(XrAction action, size_t hand, XrPosef pose) const {
  const XrActionSpaceCreateInfo info{XR_TYPE_ACTION_SPACE_CREATE_INFO, nullptr, action, hands[hand],
                                     pose};
  XrSpace space = XR_NULL_HANDLE;
  PROBE_OK(xrCreateActionSpace(session, &info, &space));
  return space;
}

namespace {

struct Sighting {
  XrSpaceLocation location{XR_TYPE_SPACE_LOCATION};
  XrSpaceVelocity velocity{XR_TYPE_SPACE_VELOCITY};
};

Sighting Locate(XrSpace space, XrSpace base, XrTime time) {
  Sighting seen;
  seen.location.next = &seen.velocity;
  PROBE_OK(xrLocateSpace(space, base, time, &seen.location));
  seen.location.next = nullptr;
  return seen;
}

bool Near(XrVector3f v, double x, double y, double z, double most = 0.001) {
  if (std::hypot(v.x - x, v.y - y, v.z - z) < most) return true;
  std::fprintf(stderr, "(%g, %g, %g) is not (%g, %g, %g)\n", v.x, v.y, v.z, x, y, z);
  return false;
}

// A game that shoots, grabs and walks with the right hand, and tells of it.
class Shooter {
 public:
  Shooter() {
    app.CreateSession();
    XrActionSet set = app.NewSet("play", 1);
    XrActionSet menu = app.NewSet("menu", 0);
    fire_ = app.NewAction(set, "fire", XR_ACTION_TYPE_BOOLEAN_INPUT);
    grab_ = app.NewAction(set, "grab", XR_ACTION_TYPE_FLOAT_INPUT);
    walk_ = app.NewAction(set, "walk", XR_ACTION_TYPE_VECTOR2F_INPUT);
    buzz_ = app.NewAction(set, "buzz", XR_ACTION_TYPE_VIBRATION_OUTPUT);
    pick_ = app.NewAction(menu, "pick", XR_ACTION_TYPE_BOOLEAN_INPUT);
    aim = app.NewAction(set, "aim", XR_ACTION_TYPE_POSE_INPUT);
    for (const bool touch : {true, false}) {
      PROBE_OK(app.Suggest(touch ? "oculus/touch_controller" : "htc/vive_controller",
                           {{fire_, "right/input/trigger"},
                            {pick_, "right/input/trigger/value"},
                            {grab_, "right/input/squeeze"},
                            {walk_, touch ? "right/input/thumbstick" : "right/input/trackpad"},
                            {buzz_, "right/output/haptic"},
                            {aim, "left/input/grip/pose"},
                            {aim, "right/input/aim"}}));
    }
    app.Attach({set, menu});
    stage = app.NewSpace(XR_REFERENCE_SPACE_TYPE_STAGE);
    view = app.NewSpace(XR_REFERENCE_SPACE_TYPE_VIEW);
    gun = app.NewSpace(aim, 1);
  }

  void TellOfControls() {
    XrActionStateGetInfo info{XR_TYPE_ACTION_STATE_GET_INFO, nullptr, pick_, app.hands[1]};
    XrActionStateBoolean fire{XR_TYPE_ACTION_STATE_BOOLEAN};
    PROBE_OK(xrGetActionStateBoolean(app.session, &info, &fire));
    PROBE(!fire.isActive);  // The other set has the trigger.
    info.action = fire_;
    PROBE_OK(xrGetActionStateBoolean(app.session, &info, &fire));
    if (fire.changedSinceLastSync && fire.currentState) {
      events_ << R"({"event": "shot", "at_s": )"
              << static_cast<double>(fire.lastChangeTime) / 1e9 - 1 << "}\n";
      const XrHapticActionInfo where{XR_TYPE_HAPTIC_ACTION_INFO, nullptr, buzz_};
      const XrHapticVibration pulse{XR_TYPE_HAPTIC_VIBRATION, nullptr, 20'000'000, 160, 0.3F};
      PROBE_OK(xrApplyHapticFeedback(app.session, &where,
                                     reinterpret_cast<const XrHapticBaseHeader*>(&pulse)));
    }
    info.action = grab_;
    XrActionStateFloat grab{XR_TYPE_ACTION_STATE_FLOAT};
    PROBE_OK(xrGetActionStateFloat(app.session, &info, &grab));
    if (grab.changedSinceLastSync)
      events_ << R"({"event": "grabbed", "by": )" << grab.currentState << "}\n";
    info.action = walk_;
    XrActionStateVector2f walk{XR_TYPE_ACTION_STATE_VECTOR2F};
    PROBE_OK(xrGetActionStateVector2f(app.session, &info, &walk));
    if (walk.changedSinceLastSync) {
      events_ << R"({"event": "walked", "x": )" << walk.currentState.x << R"(, "y": )"
              << walk.currentState.y << "}\r\n";
    }
    events_.flush();
  }

  ProbeApp app{{"XR_MND_headless"}};
  XrAction aim;
  XrSpace stage;
  XrSpace view;
  XrSpace gun;

 private:
  XrAction fire_;
  XrAction grab_;
  XrAction walk_;
  XrAction buzz_;
  XrAction pick_;
  std::ofstream events_{std::getenv("AFIELD_EVENTS")};
};

// Against the motion that xr_test.h writes.
void CheckSpaces(Shooter& game) {
  ProbeApp& app = game.app;
  XrSpace local = app.NewSpace(XR_REFERENCE_SPACE_TYPE_LOCAL);
  XrSpace nose = app.NewSpace(XR_REFERENCE_SPACE_TYPE_VIEW, {{0, 0, 0, 1}, {0, 0, -2}});
  XrSpace left = app.NewSpace(game.aim, 0);
  int checked = 0;
  app.Play([&](const XrFrameState& frame) {
    const XrTime now = frame.predictedDisplayTime;
    const double t = static_cast<double>(now) / 1e9 - 1;
    PROBE(frame.predictedDisplayPeriod == 8'333'333 && !frame.shouldRender);
    if (t < 0.5 || t > 1.9) return;
    ++checked;
    const double s = std::sin(0.2 * t);
    const double c = std::cos(0.2 * t);
    const Sighting gun = Locate(game.gun, game.stage, now);
    PROBE(gun.location.locationFlags == kAllTracked && gun.velocity.velocityFlags == 3);
    PROBE(Near(gun.location.pose.position, 0.3 - 0.1 * t, 1.4, -0.8));
    PROBE(Near(gun.velocity.linearVelocity, -0.1, 0, 0, 0.01));
    PROBE(Near(Locate(game.gun, game.stage, now - 104'000'000).location.pose.position,
               0.3 - 0.1 * (t - 0.104), 1.4, -0.8, 0.0003));
    PROBE(Near(Locate(game.gun, game.stage, now + 50'000'000).location.pose.position,
               0.3 - 0.1 * (t + 0.05), 1.4, -0.8));
    PROBE(Near(Locate(left, local, now).location.pose.position, -0.5, 0.1, -0.6, 0.003));

    const Sighting ahead = Locate(nose, game.stage, now);
    PROBE(Near(ahead.location.pose.position, 0.1 - 2 * s, 1.6, -2 * c, 0.003));
    PROBE(Near(ahead.velocity.linearVelocity, -0.4 * c, 0, 0.4 * s, 0.01));
    PROBE(Near(ahead.velocity.angularVelocity, 0, 0.2, 0, 0.01));
    // What stands still seems to go round a head that turns.
    const Sighting seen = Locate(left, game.view, now);
    PROBE(Near(seen.location.pose.position, -0.5 * c + 0.6 * s, 0.1, -0.5 * s - 0.6 * c));
    PROBE(Near(seen.velocity.linearVelocity, 0.1 * s + 0.12 * c, 0, -0.1 * c + 0.12 * s, 0.01));
    PROBE(Near(seen.velocity.angularVelocity, 0, -0.2, 0, 0.01));

    const XrViewLocateInfo info{XR_TYPE_VIEW_LOCATE_INFO, nullptr,
                                XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO, now, game.stage};
    XrViewState state{XR_TYPE_VIEW_STATE};
    std::array<XrView, 2> eyes{{{XR_TYPE_VIEW}, {XR_TYPE_VIEW}}};
    uint32_t count = 0;
    PROBE_OK(xrLocateViews(app.session, &info, &state, 2, &count, eyes.data()));
    PROBE(Near(eyes[0].pose.position, 0.1 - 0.032 * c, 1.6, 0.032 * s));
    PROBE(std::abs(std::abs(eyes[1].pose.orientation.y) - std::sin(0.1 * t)) < 0.001);
  });
  PROBE(checked > 160);
  PROBE((app.states == std::vector{XR_SESSION_STATE_IDLE, XR_SESSION_STATE_READY,
                                   XR_SESSION_STATE_SYNCHRONIZED, XR_SESSION_STATE_VISIBLE,
                                   XR_SESSION_STATE_FOCUSED, XR_SESSION_STATE_VISIBLE,
                                   XR_SESSION_STATE_SYNCHRONIZED, XR_SESSION_STATE_STOPPING,
                                   XR_SESSION_STATE_IDLE, XR_SESSION_STATE_EXITING}));
}

void Crash() {
  std::fputs("the sword has no hand\n", stderr);
  std::signal(SIGSEGV, SIG_DFL);
  std::raise(SIGSEGV);
}

void PlayWith(const std::string& bug, Shooter& game) {
  int frames = 0;
  bool had_gun = false;
  game.app.Play([&](const XrFrameState& frame) {
    if (bug == "controls") game.TellOfControls();
    Locate(game.view, game.stage, frame.predictedDisplayTime);
    const bool has_gun =
        (Locate(game.gun, game.stage, frame.predictedDisplayTime).location.locationFlags &
         XR_SPACE_LOCATION_POSITION_VALID_BIT) != 0;
    if (bug == "path" && has_gun) {
      const XrVector3f at =
          Locate(game.gun, game.stage, frame.predictedDisplayTime).location.pose.position;
      std::fprintf(stderr, "%.9f %f %f\n",
                   static_cast<double>(frame.predictedDisplayTime) / 1e9 - 1, at.x, at.z);
    }
    if (bug == "crash-on-loss" && had_gun && !has_gun) Crash();
    had_gun = has_gun;
    if (++frames != 120) return;
    if (bug == "hang") pause();
    if (bug == "quit") PROBE_OK(xrRequestExitSession(game.app.session));
    if (bug == "rubbish") std::ofstream(std::getenv("AFIELD_EVENTS")) << "hello\n";
  });
  if (bug == "crash-at-exit") Crash();
  if (bug == "hang-at-exit") pause();
}

}  // namespace
}  // namespace probe

// Debian 12's loader never frees its own instance.
extern "C" const char* __lsan_default_suppressions() { return "leak:libopenxr_loader"; }
extern "C" const char* __lsan_default_options() { return "print_suppressions=0"; }

int main(int argc, char** argv) {
  const std::string mode = argc > 1 ? argv[1] : "";
  if (mode == "wrong-calls") {
    probe::MakeWrongCalls();
  } else if (mode == "threads") {
    probe::CallFromThreads();
  } else if (mode.starts_with("draw")) {
    probe::Draw(mode == "draw-changed");
  } else if (probe::Shooter game; mode == "spaces") {
    probe::CheckSpaces(game);
  } else if (mode == "no-frames") {
    while (game.app.PollEvents()) {
      if (game.app.Sync() == XR_SUCCESS) game.TellOfControls();
    }
  } else {
    probe::PlayWith(mode, game);
  }
}
