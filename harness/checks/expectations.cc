#include "harness/checks/expectations.h"

#include <algorithm>
#include <filesystem>

#include "absl/strings/match.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/base/json.h"

namespace afield {
namespace {

constexpr Range kRunTimeS{0, 1e8};

TimeWindow ReadWindow(const ValueReader& in) {
  if (!in.present()) return {};
  const std::vector<double> ends = in.Numbers(kRunTimeS);
  if (ends.size() == 2 && ends[0] <= ends[1]) {
    return {Time{} + Seconds(ends[0]), Time{} + Seconds(ends[1])};
  }
  in.Fail("must be two times in order, [from, to].");
  return {};
}

CountExpectation ReadCount(const ValueReader& in, const Vocabulary& vocabulary) {
  CountExpectation expectation{EventPattern::Read(in, vocabulary)};
  const ValueReader count = in["count"];
  if (count.Peek().object() != nullptr) {
    expectation.min = count["min"].IntegerOr(0, {0});
    expectation.max =
        count["max"].IntegerOr(expectation.max, {static_cast<double>(expectation.min)});
    if (expectation.min == 0 && !count["max"].present()) {
      count.Fail("allows any number, and so can never fail. Give a min above 0, or a max.");
    }
  } else if (count.Peek() == Value("never")) {
    expectation.min = expectation.max = 0;
  } else if (count.present()) {
    expectation.min = expectation.max = count.Integer({0});
  }
  if (const ValueReader per = in["per"]; per.present()) {
    expectation.per = per.Choice({"subject", "object"}) == 0 ? &Event::subject : &Event::object;
    if (expectation.min <= 1 && expectation.max == std::numeric_limits<int64_t>::max()) {
      per.Fail(R"(needs a count that each could break, such as "count": {"max": 1}.)");
    }
  }
  const auto type =
      std::find_if(vocabulary.events.begin(), vocabulary.events.end(),
                   [&](const EventType& each) { return each.name == expectation.pattern.event; });
  for (const auto& [name, test] : in["sum"].Members()) {
    if (std::find(type->fields.begin(), type->fields.end(), name) == type->fields.end()) {
      test.Fail(Cat(type->name, " has no such field. ", SuggestName(name, type->fields)));
    }
    if (!expectation.sums.emplace_back(name, ValueTest(test)).second.Suits(0.0))
      test.Fail("must test a number.");
    if (expectation.per != nullptr)
      test.Fail("is over all events, and cannot go with \"per\". Write two expectations.");
  }
  return expectation;
}

SequenceExpectation ReadSequence(const ValueReader& list, const Vocabulary& vocabulary) {
  SequenceExpectation expectation;
  for (const ValueReader& step : list.Items()) {
    expectation.patterns.push_back(EventPattern::Read(step, vocabulary));
  }
  if (expectation.patterns.empty()) list.Fail("must list the events, in their order.");
  return expectation;
}

EntityExpectation ReadEntity(const ValueReader& in) {
  EntityExpectation expectation{in["entity"].Text(), in["exists"].FlagOr(true)};
  if (expectation.entity.empty() || expectation.entity.ends_with('*')) {
    in["entity"].Fail("must be one entity's whole name. For any of a class, expect its events.");
  }
  if (const ValueReader position = in["position_m"]; position.present()) {
    expectation.position_m.emplace(position);
    if (!expectation.exists) position.Fail("contradicts \"exists\": false. Remove one of them.");
  }
  return expectation;
}

Expectation ReadExpectation(const ValueReader& in, const Vocabulary& vocabulary) {
  Expectation expectation{in.path(), ToJson(in.Peek())};
  in["note"].TextOr("");
  if (const ValueReader at = in["at_s"];
      at.present() || in["entity"].present() || in["state"].present()) {
    expectation.window.from = expectation.window.to = Time{} + Seconds(at.Number(kRunTimeS));
    if (const ValueReader state = in["state"]; state.present()) {
      expectation.what = StateExpectation{state.Text(), ValueTest(in["is"])};
    } else {
      expectation.what = ReadEntity(in);
    }
    return expectation;
  }
  expectation.window = ReadWindow(in["between_s"]);
  if (const ValueReader sequence = in["sequence"]; sequence.present()) {
    expectation.what = ReadSequence(sequence, vocabulary);
  } else {
    expectation.what = ReadCount(in, vocabulary);
  }
  return expectation;
}

}  // namespace

std::string ExpectationsPathOf(const std::string& trace_path) {
  constexpr std::string_view kExtension = ".mcap";
  const size_t cut =
      absl::EndsWithIgnoreCase(trace_path, ForAbseil(kExtension)) ? kExtension.size() : 0;
  return trace_path.substr(0, trace_path.size() - cut) + ".expect.json";
}

absl::StatusOr<std::optional<Document>> FindExpectations(const std::string& trace_path,
                                                         const std::string& expect_path) {
  const std::string path = expect_path.empty() ? ExpectationsPathOf(trace_path) : expect_path;
  absl::StatusOr<Value> value = ReadJsonFile(path);
  if (value.ok()) return Document{*std::move(value), path, path};
  if (!absl::IsNotFound(value.status())) return value.status();
  if (std::error_code error; std::filesystem::is_symlink(path, error)) {
    return BadInput(path,
                    ": is a link to nothing, so its expectations were not read. Mend the link.");
  }
  if (expect_path.empty()) return std::nullopt;
  return value.status();
}

absl::StatusOr<Expectations> ReadExpectations(const Document& file, const Vocabulary& vocabulary) {
  const ValueReader root(file.value, file.origin);
  root["description"].TextOr("");
  const ValueReader list = root["expect"];
  if (!list.present()) list.Fail(R"(is missing. Write {"expect": [{"event": "jumped"}]}.)");
  Expectations expectations{
      file.origin, {}, root["sync"].FlagOr(false), root["unrepeatable"].TextOr("")};
  if (list.Peek() == Value(Value::Array{}) && !expectations.sync &&
      expectations.unrepeatable.empty()) {
    list.Fail("is empty, and so can never fail. List what must happen, or remove the file.");
  }
  for (const ValueReader& in : list.Items()) {
    expectations.list.push_back(ReadExpectation(in, vocabulary));
  }
  AFIELD_RETURN_IF_ERROR(root.Finish());
  return expectations;
}

std::string ExpectationsText(const Value::Object& keys, const Value::Array& list) {
  std::string text = "{";
  for (const auto& [key, value] : keys) text += Cat(ToJson(key), ": ", ToJson(value), ",\n ");
  text += "\"expect\": [";
  for (const Value& entry : list)
    text += Cat(&entry == list.data() ? "" : ",", "\n  ", ToJson(entry));
  return text + "\n]}\n";
}

}  // namespace afield
