#include "harness/match/press_ledger.h"

#include <algorithm>

#include "afield/text.h"
#include "harness/checks/findings.h"

namespace afield {
namespace {

std::string DescribeEdge(const ButtonEdge& edge) {
  return Cat(edge.pressed ? "a press" : "a release", " of button ", edge.button);
}

std::string DescribeLoss(const ButtonEdge& edge, Time sent) {
  return Cat(DescribeEdge(edge), " that was sent at ", DescribeTime(sent), " never came");
}

}  // namespace

void PressLedger::Excuse() {
  for (size_t i = *next_.begin(); i < sent_.size(); ++i) sent_[i].excused = true;
}

size_t PressLedger::FirstOwed(size_t next) const {
  while (next < sent_.size() && sent_[next].excused) ++next;
  return next;
}

std::optional<std::string> PressLedger::Arrive(const ButtonEdge& edge) {
  const size_t owed = FirstOwed(*next_.rbegin());
  std::set<size_t> after;
  for (const size_t next : next_) {
    for (size_t i = next, last = FirstOwed(next); i <= last && i < sent_.size(); ++i) {
      if (sent_[i].edge == edge) after.insert(i + 1);
    }
  }
  if (!after.empty()) {
    next_ = std::move(after);
    return std::nullopt;
  }
  for (size_t i = owed; i < sent_.size(); ++i) {
    if (sent_[i].edge != edge) continue;
    next_ = {i + 1};
    return DescribeLoss(sent_[owed].edge, sent_[owed].sent);
  }
  return Cat(DescribeEdge(edge), " came twice, or was never sent");
}

std::optional<std::string> PressLedger::FindMissing(Time sent_before) const {
  const size_t owed = FirstOwed(*next_.rbegin());
  if (owed == sent_.size() || sent_[owed].sent >= sent_before) return std::nullopt;
  return DescribeLoss(sent_[owed].edge, sent_[owed].sent);
}

}  // namespace afield
