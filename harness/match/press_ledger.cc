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
  for (Entry& entry : pending_) entry.excused = true;
}

std::optional<std::string> PressLedger::Arrive(const ButtonEdge& edge) {
  const auto found = std::find_if(pending_.begin(), pending_.end(),
                                  [&edge](const Entry& entry) { return entry.edge == edge; });
  if (found == pending_.end()) return Cat(DescribeEdge(edge), " came twice, or was never sent");
  const auto lost =
      std::find_if(pending_.begin(), found, [](const Entry& entry) { return !entry.excused; });
  std::optional<std::string> complaint;
  if (lost != found) complaint = DescribeLoss(lost->edge, lost->sent);
  pending_.erase(pending_.begin(), found + 1);
  return complaint;
}

std::optional<std::string> PressLedger::FindMissing(Time sent_before) const {
  for (const Entry& entry : pending_) {
    if (!entry.excused && entry.sent < sent_before) return DescribeLoss(entry.edge, entry.sent);
  }
  return std::nullopt;
}

}  // namespace afield
