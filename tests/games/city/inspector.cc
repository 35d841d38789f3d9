#include "tests/games/city/inspector.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <sstream>

namespace inspector {
namespace {

constexpr double kMostGapM = 0.03;
constexpr double kMostBumpM = 0.025;
// Positions are printed to a micrometre.
constexpr double kSlackM = 2e-5;
constexpr double kPixelM = 0.03;

using Bin = std::array<long, 3>;
using Pixel = std::array<long, 2>;

double Inner(const Xyz& a, const Xyz& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Xyz Along(const Xyz& from, const Xyz& way, double far) {
  return {from[0] + way[0] * far, from[1] + way[1] * far, from[2] + way[2] * far};
}

// Finds the things whose bounds come near a ball.
class Bins {
 public:
  template <typename Points>
  void Add(size_t thing, const Points& points) {
    Xyz low = points[0];
    Xyz high = low;
    for (const Xyz& point : points) {
      for (size_t k = 0; k < 3; ++k) {
        low[k] = std::min(low[k], point[k]);
        high[k] = std::max(high[k], point[k]);
      }
    }
    for (const Bin& bin : Between(low, high)) things_[bin].push_back(thing);
  }

  std::vector<size_t> Near(const Xyz& point, double radius) const {
    std::vector<size_t> found;
    for (const Bin& bin :
         Between(Along(point, {1, 1, 1}, -radius), Along(point, {1, 1, 1}, radius))) {
      const auto held = things_.find(bin);
      if (held != things_.end())
        found.insert(found.end(), held->second.begin(), held->second.end());
    }
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
  }

 private:
  static std::vector<Bin> Between(const Xyz& low, const Xyz& high) {
    const auto index = [](double m) { return std::lround(m / 0.25); };
    std::vector<Bin> bins;
    for (long x = index(low[0]); x <= index(high[0]); ++x) {
      for (long y = index(low[1]); y <= index(high[1]); ++y) {
        for (long z = index(low[2]); z <= index(high[2]); ++z) bins.push_back({x, y, z});
      }
    }
    return bins;
  }

  std::map<Bin, std::vector<size_t>> things_;
};

// A tile's box. Its third axis points out of the surface.
struct Prism {
  Prism(const Piece& piece, double tile_m)
      : base(piece.centre_m), half{tile_m / 2, tile_m / 2, piece.height_m / 2} {
    const double yaw = piece.yaw_deg * std::acos(-1.0) / 180;
    const Xyz ahead{std::cos(yaw), std::sin(yaw), 0};
    const Xyz aside{-std::sin(yaw), std::cos(yaw), 0};
    const Xyz upright{0, 0, piece.surface == "ceiling" ? -1.0 : 1.0};
    axes = piece.surface == "wall" ? Facet{aside, upright, ahead} : Facet{ahead, aside, upright};
    middle = Along(base, axes[2], half[2]);
  }

  Xyz Local(const Xyz& point) const {
    const Xyz offset = Along(point, base, -1);
    return {Inner(offset, axes[0]), Inner(offset, axes[1]), Inner(offset, axes[2])};
  }
  double ReachAlong(const Xyz& way) const {
    double reach = 0;
    for (size_t k = 0; k < 3; ++k) reach += half[k] * std::abs(Inner(axes[k], way));
    return reach;
  }
  double Radius() const { return std::sqrt(Inner(half, half)); }

  Xyz base;
  Xyz half;
  Facet axes{};
  Xyz middle{};
};

// Every box here has an upright axis, so its faces are the only planes that can part two of them.
bool Intersect(const Prism& a, const Prism& b) {
  for (const Facet& axes : {a.axes, b.axes}) {
    for (const Xyz& way : axes) {
      const double apart = std::abs(Inner(Along(a.middle, b.middle, -1), way));
      if (apart > a.ReachAlong(way) + b.ReachAlong(way) - kSlackM) return false;
    }
  }
  return true;
}

// The z of a triangle over a point, or NaN.
double HeightOver(const Facet& facet, double x, double y) {
  Xyz weights{};
  for (size_t k = 0; k < 3; ++k) {
    const Xyz& p = facet[(k + 1) % 3];
    const Xyz& q = facet[(k + 2) % 3];
    weights[k] = (p[0] - x) * (q[1] - y) - (p[1] - y) * (q[0] - x);
  }
  const double sum = weights[0] + weights[1] + weights[2];
  const auto outside = [sum](double weight) { return !(weight / sum >= -1e-9); };
  if (std::any_of(weights.begin(), weights.end(), outside)) return std::nan("");
  return Inner(weights, {facet[0][2], facet[1][2], facet[2][2]}) / sum;
}

// The part of a polygon where sign * coordinate <= limit.
std::vector<Xyz> Clipped(const std::vector<Xyz>& polygon, size_t axis, double sign, double limit) {
  std::vector<Xyz> kept;
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Xyz& p = polygon[i];
    const Xyz& q = polygon[(i + 1) % polygon.size()];
    const double p_over = sign * p[axis] - limit;
    const double q_over = sign * q[axis] - limit;
    if (p_over <= 0) kept.push_back(p);
    if (p_over * q_over < 0) kept.push_back(Along(p, Along(q, p, -1), p_over / (p_over - q_over)));
  }
  return kept;
}

void JudgeAgainstScan(const Prism& tile, const std::vector<Facet>& scan, const Bins& bins,
                      Findings& findings) {
  // A road is thinner than a bump may be, so the space of its traffic is looked at too.
  const double top = std::max(2 * tile.half[2], 2 * kMostBumpM) - kSlackM;
  const double side = tile.half[0] - kSlackM;
  std::vector<Facet> beneath;
  double bump = 0;
  for (const size_t index : bins.Near(tile.middle, tile.Radius() + 2 * kMostBumpM)) {
    const Facet facet{tile.Local(scan[index][0]), tile.Local(scan[index][1]),
                      tile.Local(scan[index][2])};
    const auto beyond = [&facet, side](size_t axis) {
      const auto [low, high] = std::minmax({facet[0][axis], facet[1][axis], facet[2][axis]});
      return low > side || high < -side;
    };
    if (beyond(0) || beyond(1)) continue;
    beneath.push_back(facet);
    std::vector<Xyz> inside = Clipped({facet.begin(), facet.end()}, 2, 1, top);
    for (size_t wall = 0; wall < 4; ++wall)
      inside = Clipped(inside, wall / 2, wall % 2 ? 1 : -1, side);
    for (const Xyz& point : inside) bump = std::max(bump, point[2]);
  }
  double widest = 0;
  for (const double x : {-1.0, -0.5, 0.0, 0.5, 1.0}) {
    for (const double y : {-1.0, -0.5, 0.0, 0.5, 1.0}) {
      double gap = 1;
      for (const Facet& facet : beneath) {
        gap = std::fmin(gap, std::abs(HeightOver(facet, x * side, y * side)));
      }
      widest = std::max(widest, gap);
    }
  }
  findings.floating += widest > kMostGapM ? 1 : 0;
  findings.cutting += bump > kMostBumpM + kSlackM ? 1 : 0;
  findings.widest_gap_m = std::max(findings.widest_gap_m, widest);
  findings.deepest_bump_m = std::max(findings.deepest_bump_m, bump);
}

class Groups {
 public:
  explicit Groups(size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }
  size_t Of(size_t member) {
    for (; parents_[member] != member; member = parents_[member]) {
      parents_[member] = parents_[parents_[member]];
    }
    return member;
  }
  void Unite(size_t a, size_t b) { parents_[Of(a)] = Of(b); }

 private:
  std::vector<size_t> parents_;
};

Pixel PixelOf(const Xyz& point) {
  return {std::lround(point[0] / kPixelM), std::lround(point[1] / kPixelM)};
}
Xyz MiddleOf(const Pixel& pixel, double z) {
  return {static_cast<double>(pixel[0]) * kPixelM, static_cast<double>(pixel[1]) * kPixelM, z};
}

std::set<Pixel> FreeFloor(const std::vector<Facet>& scan, double floor_m) {
  std::set<Pixel> floor;
  std::set<Pixel> blocked;
  for (const Facet& facet : scan) {
    const auto [left, right] = std::minmax({facet[0][0], facet[1][0], facet[2][0]});
    const auto [near, far] = std::minmax({facet[0][1], facet[1][1], facet[2][1]});
    if (std::min({facet[0][2], facet[1][2], facet[2][2]}) > floor_m + 0.1) continue;
    const Pixel low = PixelOf({left, near, 0});
    const Pixel high = PixelOf({right, far, 0});
    const std::vector<Xyz> low_part = Clipped(
        Clipped({facet.begin(), facet.end()}, 2, 1, floor_m + 0.1), 2, -1, -(floor_m + 0.05));
    for (long x = low[0]; x <= high[0]; ++x) {
      for (long y = low[1]; y <= high[1]; ++y) {
        const Xyz at = MiddleOf({x, y}, floor_m);
        if (std::abs(HeightOver(facet, at[0], at[1]) - floor_m) < 0.05) floor.insert({x, y});
        std::vector<Xyz> over = low_part;
        for (size_t wall = 0; wall < 4; ++wall) {
          const double sign = wall % 2 ? 1 : -1;
          over = Clipped(over, wall / 2, sign, sign * at[wall / 2] + kPixelM / 2);
        }
        if (!over.empty()) blocked.insert({x, y});
      }
    }
  }
  for (const Pixel& pixel : blocked) floor.erase(pixel);
  return floor;
}

// The pixels with nothing but free floor within `reach` of them.
std::set<Pixel> Eroded(std::set<Pixel> pixels, long reach) {
  for (size_t axis = 0; axis < 2; ++axis) {
    std::set<Pixel> kept;
    for (const Pixel& pixel : pixels) {
      Pixel other = pixel;
      other[axis] -= reach;
      while (other[axis] <= pixel[axis] + reach && pixels.contains(other)) ++other[axis];
      if (other[axis] > pixel[axis] + reach) kept.insert(pixel);
    }
    pixels = std::move(kept);
  }
  return pixels;
}

// Returns the share of the free floor that is covered, and unites the tiles that open floor joins.
double JudgeFloor(const std::set<Pixel>& free, double tile_m, const std::vector<Piece>& pieces,
                  const std::vector<Prism>& prisms, Groups& regions) {
  std::map<Pixel, size_t> tile_over;
  const long reach = std::lround(tile_m / kPixelM);
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (pieces[i].surface != "floor") continue;
    const Pixel middle = PixelOf(pieces[i].centre_m);
    for (long x = middle[0] - reach; x <= middle[0] + reach; ++x) {
      for (long y = middle[1] - reach; y <= middle[1] + reach; ++y) {
        const Xyz at = prisms[i].Local(MiddleOf({x, y}, 0));
        if (std::max(std::abs(at[0]), std::abs(at[1])) <= tile_m / 2 && free.contains({x, y})) {
          tile_over[{x, y}] = i;
        }
      }
    }
  }
  std::set<Pixel> open = Eroded(free, reach * 3 / 2);
  while (!open.empty()) {
    std::vector<Pixel> area{open.extract(open.begin()).value()};
    std::vector<size_t> tiles;
    for (size_t next = 0; next < area.size(); ++next) {
      const auto [x, y] = area[next];
      if (tile_over.contains({x, y})) tiles.push_back(tile_over[{x, y}]);
      for (const Pixel& other :
           {Pixel{x + 1, y}, Pixel{x - 1, y}, Pixel{x, y + 1}, Pixel{x, y - 1}}) {
        if (open.erase(other) > 0) area.push_back(other);
      }
    }
    for (const size_t tile : tiles) regions.Unite(tile, tiles.front());
  }
  return static_cast<double>(tile_over.size()) / static_cast<double>(free.size());
}

bool SideBySide(const Prism& a, const Prism& b, double step_m) {
  const Xyz at = a.Local(b.base);
  const double across = std::min(std::abs(at[0]), std::abs(at[1]));
  const double along = std::max(std::abs(at[0]), std::abs(at[1]));
  return Inner(a.axes[2], b.axes[2]) > 0.99 && across < 1e-3 &&
         std::abs(along - 2 * a.half[0]) < 1e-3 && std::abs(at[2]) < step_m;
}

}  // namespace

std::string Findings::Faults() const {
  std::string faults;
  for (const auto& [count, what] : {std::pair{floating, " floating; "},
                                    {cutting, " cutting the scan; "},
                                    {overlapping, " overlapping; "},
                                    {roadless, " with no road; "},
                                    {extra_networks, " networks cut off; "}}) {
    if (count > 0) faults += std::to_string(count) + what;
  }
  return faults;
}

std::vector<Facet> FacetsOfObj(const std::string& text) {
  std::vector<Xyz> vertices;
  std::vector<Facet> facets;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string word;
    words >> word;
    if (word == "v") {
      Xyz read{};
      words >> read[0] >> read[1] >> read[2];
      vertices.push_back({read[0], -read[2], read[1]});
    } else if (word == "f") {
      std::vector<Xyz> corners;
      while (words >> word) corners.push_back(vertices.at(std::stoul(word) - 1));
      for (size_t i = 2; i < corners.size(); ++i) {
        facets.push_back({corners[0], corners[i - 1], corners[i]});
      }
    }
  }
  return facets;
}

Findings Inspect(const std::vector<Facet>& scan, double floor_m, double tile_m,
                 const std::vector<Piece>& pieces) {
  Findings findings;
  Bins facet_bins;
  for (size_t i = 0; i < scan.size(); ++i) facet_bins.Add(i, scan[i]);
  std::vector<Prism> prisms;
  Bins tile_bins;
  for (const Piece& piece : pieces) {
    const Prism& prism = prisms.emplace_back(piece, tile_m);
    JudgeAgainstScan(prism, scan, facet_bins, findings);
    tile_bins.Add(prisms.size() - 1,
                  std::array{prism.base, Along(prism.base, prism.axes[2], piece.height_m)});
  }

  Groups regions(pieces.size());
  Groups networks(pieces.size());
  for (size_t i = 0; i < pieces.size(); ++i) {
    bool by_road = false;
    for (const size_t j : tile_bins.Near(prisms[i].middle, prisms[i].Radius() + tile_m + 0.1)) {
      if (j < i && Intersect(prisms[i], prisms[j])) ++findings.overlapping;
      const double step_m = pieces[i].surface == "floor" ? 0.16 : 0.05;
      if (pieces[i].surface != pieces[j].surface || !SideBySide(prisms[i], prisms[j], step_m))
        continue;
      regions.Unite(i, j);
      if (pieces[i].road && pieces[j].road) networks.Unite(i, j);
      by_road |= pieces[j].road;
    }
    findings.roadless += pieces[i].road || by_road ? 0 : 1;
  }
  findings.covered = JudgeFloor(FreeFloor(scan, floor_m), tile_m, pieces, prisms, regions);
  std::set<size_t> with_roads;
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (!pieces[i].road || networks.Of(i) != i) continue;
    if (!with_roads.insert(regions.Of(i)).second) ++findings.extra_networks;
  }
  return findings;
}

}  // namespace inspector
