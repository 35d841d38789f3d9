// What must happen in a run, in terms that survive refactoring. docs/replay.md describes the file.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "harness/checks/event_pattern.h"
#include "io/host/documents.h"

namespace afield {

// Both ends are included. Missing ones are the run's.
struct TimeWindow {
  std::optional<Time> from{};
  std::optional<Time> to{};

  bool Contains(Time time) const {
    return time >= from.value_or(time) && time <= to.value_or(time);
  }
};

struct CountExpectation {
  EventPattern pattern;
  int64_t min = 1;
  int64_t max = std::numeric_limits<int64_t>::max();
  // If set, the count is of each subject or object that is in such an event.
  Participant Event::*per = nullptr;
  std::vector<std::pair<std::string, ValueTest>> sums{};  // Of fields, over all that match.
};

// In this order, with anything in between.
struct SequenceExpectation {
  std::vector<EventPattern> patterns;
};

// Judged after the first tick that ends at or after the window's only time.
struct EntityExpectation {
  std::string entity;
  bool exists = true;
  std::optional<ValueTest> position_m{};
};

struct StateExpectation {
  std::string path;
  ValueTest test;
};

struct Expectation {
  std::string name;  // "expect[2]"
  std::string text;  // As JSON.
  TimeWindow window{};
  std::variant<CountExpectation, SequenceExpectation, EntityExpectation, StateExpectation> what{};
};

struct Expectations {
  std::string origin{};
  std::vector<Expectation> list{};
  bool sync = false;  // Checkpoints are to be restored too, as with --check sync.
  // A failure that the trace was saved for and that no replay repeats, such as a client's.
  std::string unrepeatable{};
};

// The file that --expect names or, if that is empty, NAME.expect.json beside NAME.mcap. Missing if
// there is neither.
absl::StatusOr<std::optional<Document>> FindExpectations(const std::string& trace_path,
                                                         const std::string& expect_path);
std::string ExpectationsPathOf(const std::string& trace_path);

absl::StatusOr<Expectations> ReadExpectations(const Document& file, const Vocabulary& vocabulary);

// The text of a file that has these keys and expectations, one to a line.
std::string ExpectationsText(const Value::Object& keys, const Value::Array& list);

}  // namespace afield
