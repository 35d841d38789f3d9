// Imports a file, and measures the level that comes out with geometry of its own.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "afield/math.h"
#include "io/levels/maps/world_import.h"

namespace afield {

absl::StatusOr<ImportedWorld> ImportForShooter(WorldOptions options);
// Saves `contents` under `name` in a scratch folder, and imports that.
absl::StatusOr<ImportedWorld> ImportContents(std::string_view name, std::string_view contents,
                                             WorldOptions options = {});
std::string AsUtf16(std::string_view ascii);
Vec3 VectorIn(const Value& object, std::string_view key);

class Imported : public ImportedWorld {
 public:
  // Fails the test if the import failed, or the shooter refuses its level.
  explicit Imported(const absl::StatusOr<ImportedWorld>& result);

  int64_t monsters = 0;
  int64_t items = 0;

  const Value& anchor() const { return *level.Find("anchor"); }
  std::vector<Value> Entities(std::string_view entity_class = "") const;
  // Fails the test unless there is just one.
  Value Entity(std::string_view entity_class) const;

  // That of the closed surfaces, and of those that are open only where z is 0.
  double VolumeM3(std::string_view kind = "") const;
  // Of the faces that look up.
  double TopAreaM2() const;
  Vec3 Low() const;
  Vec3 High() const;
  // How many solids hold the point, by the faces that are above it.
  int SolidsAround(Vec3 point_m) const;

 private:
  struct Triangle {
    std::array<Vec3, 3> corners;
    std::string kind;
  };
  std::vector<Triangle> faces_;
};

}  // namespace afield
