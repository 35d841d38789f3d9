#include "sim/sensors/random_faults.h"

#include <array>
#include <string_view>
#include <utility>

#include "afield/random.h"
#include "afield/text.h"

namespace afield {
namespace {

// Reads "BEFORE<a number from low to high>AFTER".
struct FaultRecipe {
  std::string_view before;
  int64_t low = 0;
  int64_t high = 0;
  std::string_view after;
  bool in_spells = false;
};

// Each kind's two recipes.
constexpr std::array<std::array<FaultRecipe, 2>, 10> kFaultRecipes{{
    {{{"loss=", 1, 30, "%"}, {"loss=", 100, 100, "%", true}}},
    {{{"delay=", 20, 300, "ms/5%"}, {"delay=", 50, 1500, "ms", true}}},
    {{{"duplicate=", 1, 20, "%"}, {"duplicate=", 50, 100, "%", true}}},
    {{{"reorder=", 1, 20, "%"}, {"reorder=", 50, 100, "%", true}}},
    {{{"clock_step=", -5000, 5000, "ms/1%"}, {"clock_step=", -5000, 5000, "ms", true}}},
    {{{"clock_drift=", -500, 500, "ppm"}, {"clock_drift=", -20000, 20000, "ppm", true}}},
    {{{"freeze=", 1, 20, "%"}, {"freeze=", 100, 100, "%", true}}},
    {{{"leap=", 1, 50, "m/1%"}, {"leap=", 1, 50, "m", true}}},
    {{{"nan=", 1, 5, "%"}, {"nan=", 50, 100, "%", true}}},
    {{{"magnet=", -10, 10, "deg"}, {"magnet=", -80, 80, "deg", true}}},
}};

std::string DrawFault(const FaultRecipe& recipe, Random& random) {
  const std::string fault =
      Cat(recipe.before, random.Integer(recipe.low, recipe.high), recipe.after);
  if (!recipe.in_spells) return fault;
  const auto from_tenths = static_cast<double>(random.Integer(5, 100));
  const auto length_tenths = static_cast<double>(random.Integer(2, 40));
  const int64_t every_s = random.Integer(15, 60);
  return Cat(fault, "@", from_tenths / 10, "..", (from_tenths + length_tenths) / 10, "/", every_s);
}

}  // namespace

std::string RandomFaultSpec(uint64_t seed) {
  Random random(seed, "faults/random");
  auto kinds = kFaultRecipes;
  std::string spec;
  const int64_t count = random.Integer(2, 4);
  for (int64_t i = 0; i < count; ++i) {
    const auto pick = static_cast<size_t>(random.Integer(i, std::ssize(kinds) - 1));
    spec += Cat(i == 0 ? "" : ",", DrawFault(kinds[pick][random.Chance(0.5) ? 1 : 0], random));
    std::swap(kinds[pick], kinds[static_cast<size_t>(i)]);
  }
  return spec;
}

}  // namespace afield
