#include "street_plan.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <queue>
#include <tuple>

namespace afield::city {
namespace {

constexpr int kShortestStreet = 2;
// A street goes this much further than it meant to, or stops this much short, to end at another.
constexpr int kSnapSquares = 3;
// The ring keeps a row of lots between itself and the edge, if the area is at least this wide.
constexpr int kRoomySquares = 5;

struct Proposal {
  int64_t due = 0;
  int64_t number = 0;
  Square from{};  // The square before its first.
  size_t axis = 0;
  int way = 1;
  int length = 0;
  bool whole = false;  // It is accepted at full length or not at all.

  bool operator>(const Proposal& other) const {
    return std::tie(due, number) > std::tie(other.due, other.number);
  }
};

class StreetPlanner {
 public:
  StreetPlanner(const StreetBrief& brief, Random& random)
      : brief_(brief),
        random_(random),
        marks_(static_cast<size_t>(brief.size[0]) * static_cast<size_t>(brief.size[1])) {}

  std::vector<Street> Plan() && {
    for (const Street& street : brief_.existing) Mark(street);
    ProposeStartingRoads();
    std::vector<Street> accepted;
    while (!queue_.empty()) {
      const Proposal proposal = queue_.top();
      queue_.pop();
      const std::optional<Street> street = MeetLocalConstraints(proposal);
      if (!street) continue;
      accepted.push_back(*street);
      Mark(*street);
      FollowGlobalGoals(*street, proposal.due);
    }
    return accepted;
  }

 private:
  static constexpr uint8_t kPaved = 4;
  static constexpr uint8_t CrowdedBit(size_t axis) { return axis == 0 ? 1 : 2; }

  bool Inside(Square square) const {
    return square[0] >= 0 && square[1] >= 0 && square[0] < brief_.size[0] &&
           square[1] < brief_.size[1];
  }
  size_t IndexOf(Square square) const {
    return static_cast<size_t>(square[1]) * static_cast<size_t>(brief_.size[0]) +
           static_cast<size_t>(square[0]);
  }

  void Mark(const Street& street) {
    const int reach = brief_.gap[street.axis] - 1;
    for (int step = 0; step < street.length; ++step) {
      for (int aside = -reach; aside <= reach; ++aside) {
        Square square = street.At(step);
        square[1 - street.axis] += aside;
        if (!Inside(square)) continue;
        marks_[IndexOf(square)] |= CrowdedBit(street.axis);
        if (aside == 0) marks_[IndexOf(square)] |= kPaved;
      }
    }
  }

  void Propose(Proposal proposal) {
    proposal.number = proposed_++;
    queue_.push(proposal);
  }

  void ProposeSpan(size_t axis, int line) {
    Square from{line, line};
    from[axis] = -1;
    Propose({.from = from, .axis = axis, .length = brief_.size[axis], .whole = true});
  }

  void ProposeStartingRoads() {
    for (const auto& [from, side] : brief_.entrances) {
      const size_t axis = side % 2;
      Propose({.from = from, .axis = axis, .way = side < 2 ? 1 : -1, .length = brief_.size[axis]});
    }
    const auto edge_lines = [this](size_t axis) {
      const int width = brief_.size[1 - axis];
      const int inset = width >= kRoomySquares ? 1 : 0;
      return std::pair(inset, width - 1 - inset);
    };
    for (const size_t axis : {0U, 1U}) {
      const auto [low, high] = edge_lines(axis);
      ProposeSpan(axis, std::clamp(brief_.player[1 - axis], low, high));
    }
    for (const size_t axis : {0U, 1U}) {
      const auto [low, high] = edge_lines(axis);
      ProposeSpan(axis, low);
      ProposeSpan(axis, high);
    }
  }

  // A street keeps its distance from those that run the same way, and is cut short where it would
  // not.
  std::optional<Street> MeetLocalConstraints(const Proposal& proposal) const {
    int clear = 0;
    int last_crossing = 0;
    Square square = proposal.from;
    while (clear < proposal.length + kSnapSquares) {
      square[proposal.axis] += proposal.way;
      if (!Inside(square)) {
        last_crossing = clear;
        break;
      }
      const uint8_t marks = marks_[IndexOf(square)];
      if ((marks & kPaved) != 0) last_crossing = clear;
      if ((marks & CrowdedBit(proposal.axis)) != 0) break;
      ++clear;
    }
    int length = std::min(clear, proposal.length);
    if (proposal.whole && length < proposal.length) return std::nullopt;
    if (last_crossing >= length - kSnapSquares) length = last_crossing;
    if (length < kShortestStreet) return std::nullopt;
    Street street{proposal.from, proposal.axis, length};
    street.start[proposal.axis] += proposal.way > 0 ? 1 : -length;
    return street;
  }

  // Streets of random lengths turn off to either side, all along it, each making an L.
  void FollowGlobalGoals(const Street& street, int64_t now) {
    const size_t across = 1 - street.axis;
    const int shortest = brief_.gap[street.axis];
    for (int step = 0; step < street.length; ++step) {
      const int64_t due = now + random_.Integer(1, 100);
      for (const int way : {-1, 1}) {
        const auto length = static_cast<int>(random_.Integer(shortest, int64_t{4} * shortest));
        Propose(
            {.due = due, .from = street.At(step), .axis = across, .way = way, .length = length});
      }
    }
  }

  const StreetBrief& brief_;
  Random& random_;
  std::vector<uint8_t> marks_;
  std::priority_queue<Proposal, std::vector<Proposal>, std::greater<>> queue_;
  int64_t proposed_ = 0;
};

}  // namespace

std::vector<Street> PlanStreets(const StreetBrief& brief, Random& random) {
  return StreetPlanner(brief, random).Plan();
}

}  // namespace afield::city
