#include "afield/level_making.h"
#include "afield/text.h"

namespace afield {

void Remarks::Add(const std::string& remark, std::string_view place) {
  constexpr int64_t kPlacesShown = 3;
  Places& places = places_[remark];
  if (place.empty()) return;
  ++places.count;
  if (places.count > kPlacesShown + 1) return;
  places.first_few +=
      Cat(places.count > 1 ? ", " : "", places.count > kPlacesShown ? "..." : place);
}

std::vector<std::string> Remarks::Lines() const {
  std::vector<std::string> lines;
  for (const auto& [remark, places] : places_) {
    const std::string count = places.count > 1 ? Cat(places.count, ": ") : "";
    lines.push_back(places.count == 0 ? remark : Cat(remark, " (", count, places.first_few, ")"));
  }
  return lines;
}

}  // namespace afield
