#include "afield/testing/matchers.h"

#include <limits>

#include "afield/testing/generators.h"

namespace afield {
namespace {

using testing::Lt;
using testing::Not;
using testing::PrintToString;

template <typename T, typename M>
std::string Explained(const T& value, const M& matcher) {
  testing::StringMatchResultListener why;
  testing::ExplainMatchResult(matcher, value, &why);
  return testing::DescribeMatcher<T>(matcher) + "; " + why.str();
}

Event Killing() {
  Event event = Event("killed").With("weapon", "axe").With("range_m", 0.1).With("clean", true);
  event.subject.name = "player1";
  event.object.name = "grunt3";
  return event;
}

TEST(Matchers, StatusesMatchByOutcomeAndText) {
  const absl::StatusOr<int> refused = absl::InvalidArgumentError("no such door");
  EXPECT_THAT(absl::StatusOr<int>(3), IsOk());
  EXPECT_THAT(refused, Not(IsOk()));
  EXPECT_THAT(refused, FailsWith("such door"));
  EXPECT_THAT(refused, Not(FailsWith("window")));
  EXPECT_THAT(absl::OkStatus(), Not(FailsWith("")));
  EXPECT_EQ(Explained(refused, IsOk()), "is OK; INVALID_ARGUMENT: no such door");
}

TEST(Matchers, NearnessIsDistanceAndAngle) {
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  EXPECT_THAT((Vec3{3, 4, 0}), IsNear({}, 5));
  EXPECT_THAT((Vec3{3, 4, 0}), Not(IsNear({}, 4.99)));
  EXPECT_THAT((Vec3{kNan, 0, 0}), Not(IsNear({}, 1)));
  EXPECT_EQ(Explained(Vec3{3, 4, 1}, IsNear({0, 0, 1}, 0.1)),
            "is within 0.1 of {0, 0, 1}; which is 5 away");

  const Pose turned{{1, 0, 0}, Quat::FromYawPitchRoll(0.5)};
  EXPECT_THAT(turned, IsNear({}, 1.01, 0.51));
  EXPECT_THAT(turned, Not(IsNear({}, 0.99, 0.51)));
  EXPECT_THAT(turned, Not(IsNear({}, 1.01, 0.49)));
  EXPECT_THAT((Pose{{}, {0, 0, 0, -1}}), IsNear({}, 0, 1e-9));
  EXPECT_THAT((Pose{{}, {kNan, 0, 0, 1}}), Not(IsNear({}, 1, 4)));
}

TEST(Matchers, EventsMatchByNameParticipantsAndFields) {
  EXPECT_THAT(Killing(), IsEvent("killed"));
  EXPECT_THAT(Killing(), Not(IsEvent("kill")));
  EXPECT_THAT(Killing(), IsEvent("killed", "player1", "grunt3"));
  EXPECT_THAT(Killing(), Not(IsEvent("killed", "grunt3", "player1")));
  EXPECT_THAT(Killing(), Not(IsEvent("killed", "player1", "")));
  EXPECT_THAT(Killing(), HasField<std::string>("weapon", "axe"));
  EXPECT_THAT(Killing(), HasField<double>("range_m", Lt(1)));
  EXPECT_THAT(Killing(), Not(HasField<bool>("clean", false)));
  EXPECT_THAT(Event("hit").With("point_m", kUp), HasField<Vec3>("point_m", IsNear(kUp, 0)));
  EXPECT_EQ(Explained(Killing(), HasField<int64_t>("range_m", Lt(1))),
            "has a field range_m that is < 1; which has no range_m of that type");
}

TEST(Printers, ShowValuesInFullToBothLibraries) {
  EXPECT_EQ(PrintToString(Killing()),
            "killed player1 -> grunt3 (weapon axe, range_m 0.1, clean true)");
  EXPECT_EQ(rc::toString(Killing()), PrintToString(Killing()));
  EXPECT_EQ(PrintToString(Vec3{0.1 + 0.2, -1, 0}), "{0.30000000000000004, -1, 0}");
  EXPECT_EQ(PrintToString(Pose{{1, 2, 3}, {0, 0, 1, 0}}), "{1, 2, 3} turned by {0, 0, 1, 0}");
  EXPECT_EQ(PrintToString(Time{1'500'000'000}), "1.5 s");
  EXPECT_EQ(PrintToString(PoseQuality::kLost), "lost");
  EXPECT_EQ(rc::toString(PathLeg{{{1, 0, 2}}, Seconds(3), false}), "untracked to {1, 0, 2} in 3 s");
  EXPECT_EQ(rc::toString(Sample{2, Time{250'000'000}, Time{}, ButtonEdge{1, true}}),
            "(0.25 s: stream 2 press 1, device_time 0 s)");
}

}  // namespace
}  // namespace afield
