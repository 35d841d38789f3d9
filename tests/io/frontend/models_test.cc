#include "games/shooter/models/models.h"

#include <cmath>
#include <set>

#include "afield/city.h"
#include "afield/shooter.h"
#include "io/base/json.h"
#include "io/frontend/models/model_library.h"
#include "io/frontend/sound/mixer.h"
#include "io/frontend/sound/synthesiser.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"

namespace afield::frontend {
namespace {

// Right only if the mesh is closed and every face looks outward.
double VolumeOf(const Mesh& mesh) {
  const auto corner = [&mesh](size_t i) {
    const auto [x, y, z] = mesh.vertices()[i].position;
    return Vec3{x, y, z};
  };
  double volume = 0;
  for (size_t i = 0; i < mesh.vertices().size(); i += 3) {
    volume += Dot(corner(i), Cross(corner(i + 1), corner(i + 2))) / 6;
  }
  return volume;
}

TEST(Mesh, SolidsAreClosedAndFaceOutward) {
  EXPECT_NEAR(VolumeOf(Mesh().Box({5, 1, 2}, {1, 2, 3}, {}, Quat::FromYawPitchRoll(1, 2, 3))), 6,
              1e-4);
  EXPECT_NEAR(VolumeOf(Mesh().Taper({1, 1, 1}, {1, 1, 4}, 1, 0, {}, 200)), kPi, 1e-3);
  EXPECT_NEAR(VolumeOf(Mesh().Ball({3, 0, 0}, 1, {}, 40)), 4 * kPi / 3, 0.02);
}

TEST(Mesh, HullTakesInnerRepeatedAndCoplanarPoints) {
  std::vector<Vec3> lattice;
  lattice.reserve(54);
  for (int i = 0; i < 54; ++i)
    lattice.push_back({(i + 1) % 3 * 1.0, (i / 3 + 1) % 3 * 1.5, (i / 9 + 1) % 3 * 2.0});
  EXPECT_NEAR(VolumeOf(Mesh().Hull(lattice, {})), 2 * 3 * 4, 1e-4);
  lattice.resize(9);
  EXPECT_TRUE(Mesh().Hull(lattice, {}).vertices().empty());
}

// The city checks headroom by these heights, so a model must not stand out of its box.
TEST(Models, EachOfTheCitysBuildingsFillsTheHeightThatItClaims) {
  const ModelLibrary library(CityProgram().models);
  const Value content = ReadJsonFile(InSourceTree("games/city/rules/content.json")).value();
  for (const auto& [name, building] : *content.Find("buildings")->object()) {
    float top = 0;
    for (const Vertex& vertex : library.Find(name).limbs.front().mesh.vertices()) {
      const auto [x, y, z] = vertex.position;
      ASSERT_LE(std::max(std::abs(x), std::abs(y)), 0.5001) << name;
      top = std::max(top, z);
    }
    const double height = *building.Find("height_tiles")->number();
    EXPECT_TRUE(top < height + 1e-4 && top > height - 0.05) << name << " is " << top;
  }
}

TEST(Models, EverythingOfTheShootersHasItsOwn) {
  const ModelLibrary library(ShooterProgram().models);
  const Figure& unknown = library.Find("no such model");
  EXPECT_FALSE(unknown.limbs.empty());
  const Value content = ReadJsonFile(InSourceTree("games/shooter/rules/content.json")).value();
  for (const std::string group : {"monsters", "items", "weapons", "attacks"}) {
    for (const auto& [name, entry] : *content.Find(group)->object()) {
      if (group != "attacks") {
        EXPECT_NE(&library.Find(name), &unknown) << name;
      }
      if (const Value* projectile = entry.Find("projectile")) {
        EXPECT_NE(&library.Find(*projectile->Find("model")->text()), &unknown) << name;
      }
    }
  }
}

TEST(Models, MonstersStrideInTurnAndFallFlat) {
  const Movement left = Swing(Joint::kLeftLeg);
  const Movement right = Swing(Joint::kRightLeg);
  // Of a leg a metre long.
  const auto foot_m = [](const Movement& leg, std::string_view animation) {
    return kUp + leg({animation, 0.2, 0.2}).value_or(Pose{}) * -kUp;
  };
  EXPECT_GT(foot_m(left, "walk").x, 0.3);
  EXPECT_LT(foot_m(right, "walk").x, -0.3);
  EXPECT_THAT(foot_m(left, "stand"), IsNear(Vec3{}, 1e-9));
  EXPECT_LT((Sway(Bearing::kBiped)({"die", 5}) * Vec3{0, 0, 1.7}).z, 0.3);
}

TEST(Models, HeldGunFlashesButDoesNotRecoil) {
  EXPECT_EQ(Sway(Bearing::kWeapon)({"fire", 0.03, 7, true}), Pose{});
  EXPECT_TRUE(Swing(Joint::kFlash)({"fire", 0.03}));
  EXPECT_FALSE(Swing(Joint::kFlash)({"fire", 0.3}));
}

// The root mean square in the left ear and in the right, over the next half second.
std::array<double, 2> Loudness(Mixer& mixer) {
  std::vector<float> samples(kSoundRateHz);
  mixer.Mix(samples);
  std::array<double, 2> sums{};
  for (size_t i = 0; i < samples.size(); ++i) sums[i % 2] += samples[i] * samples[i];
  return {std::sqrt(sums[0] * 2 / kSoundRateHz), std::sqrt(sums[1] * 2 / kSoundRateHz)};
}

std::array<double, 2> LoudnessOfShotAt(Vec3 at_m, const Pose& head = {}) {
  Mixer mixer;
  mixer.Hear(std::array{SceneSound{"explosion", {}, at_m}}, head, {});
  return Loudness(mixer);
}

TEST(Sound, ComesFromItsSideAndFadesWithDistance) {
  const auto [left, right] = LoudnessOfShotAt({0, 10, 0});
  EXPECT_GT(left, 3 * right);
  EXPECT_NEAR(LoudnessOfShotAt({0, 10, 0}, {{}, Quat::FromYawPitchRoll(kPi)})[1], left, 1e-4);
  EXPECT_NEAR(LoudnessOfShotAt({0, 20, 0})[0], left / 2, left / 20);
}

TEST(Sound, PlaysOnceHoweverOftenItIsListedAndNotAfterASeek) {
  const std::array sounds{SceneSound{"shotgun"}};
  const std::vector<Sound> own = ShooterProgram().sounds;
  Mixer mixer(own);
  mixer.Hear(sounds, {}, {});
  EXPECT_GT(Loudness(mixer)[0], 0.05);
  mixer.Hear(sounds, {}, {});
  EXPECT_EQ(Loudness(mixer)[0], 0);
  Mixer late;
  late.Hear(sounds, {}, Time{} + Seconds(0.9));
  EXPECT_EQ(Loudness(late)[0], 0);
}

TEST(Sound, EachNameSoundsDifferentAndNoneClips) {
  std::set<std::vector<float>> waves;
  for (const char* name : {"shotgun", "explosion", "dog", "pickup", "bell", "gong"}) {
    const std::vector<float> wave = Synthesise(name, ShooterProgram().sounds);
    EXPECT_THAT(*std::max_element(wave.begin(), wave.end()),
                testing::AllOf(testing::Gt(0.2), testing::Le(1)));
    EXPECT_TRUE(waves.insert(wave).second) << name;
  }
}

}  // namespace
}  // namespace afield::frontend
