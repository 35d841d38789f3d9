#include "harness/checks/corpus.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "afield/text.h"
#include "io/base/text_encoding.h"

namespace afield {
namespace {

Value ValueOf(const EventCount& count) {
  return Value::Object{{"recorded", count.recorded}, {"now", count.now}};
}

EventCount CountIn(const ValueReader& in) {
  constexpr Range kCount{0, 1e12};
  return {in["recorded"].Integer(kCount), in["now"].Integer(kCount)};
}

std::vector<std::string> TextsIn(const ValueReader& list) {
  std::vector<std::string> texts;
  for (const ValueReader& item : list.Items()) texts.push_back(item.Text());
  return texts;
}

std::string XmlText(std::string_view text) {
  return absl::StrReplaceAll(Printable(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

std::string Problem(std::string_view element, std::string_view type, std::string_view text) {
  return Cat("      <", element, " type=\"", XmlText(type), "\" message=\"",
             XmlText(text.substr(0, text.find('\n'))), "\">", XmlText(text), "</", element, ">\n");
}

std::string TestCase(const ValueReader& trace, double elapsed_s) {
  std::string xml =
      absl::StrFormat("    <testcase classname=\"replay\" name=\"%s\" time=\"%.3f\">\n",
                      XmlText(trace["path"].Text()), elapsed_s);
  const std::vector<ValueReader> failures = trace["failures"].Items();
  if (trace["error"].present()) {
    xml += Problem("error", "refused", trace["error"].Text());
  } else if (!failures.empty()) {
    // Most readers show only one failure of a test case.
    std::string all;
    for (const ValueReader& failure : failures) all += failure["message"].Text() + "\n";
    xml += Problem("failure", failures[0]["kind"].Text(), all);
  }
  if (const std::vector<std::string> notes = TextsIn(trace["notes"]); !notes.empty()) {
    xml += Cat("      <system-out>", XmlText(absl::StrJoin(notes, "\n")), "</system-out>\n");
  }
  return xml + "    </testcase>\n";
}

std::string Properties(const ValueReader& corpus) {
  std::string xml = "    <properties>\n";
  const auto add = [&xml](const std::string& name, const std::string& value) {
    xml += Cat("      <property name=\"", XmlText(name), "\" value=\"", XmlText(value), "\"/>\n");
  };
  for (const auto& [name, in] : corpus["event_counts"].Members()) {
    add(Cat("event_counts.", name, ".recorded"), Cat(CountIn(in).recorded));
    add(Cat("event_counts.", name, ".now"), Cat(CountIn(in).now));
  }
  for (const char* list : {"changed", "never_raised"})
    add(list, absl::StrJoin(TextsIn(corpus[list]), ", "));
  return xml + "    </properties>\n";
}

}  // namespace

Value ResultOfTrace(const std::string& path, const ReplayReport& report) {
  Value::Object counts;
  for (const auto& [name, count] : report.event_counts) counts.push_back({name, ValueOf(count)});
  Value::Array failures;
  for (const Failure& failure : report.findings.failures) failures.push_back(ResultOf(failure));
  const std::optional<Tick>& divergent = report.first_divergent_tick;
  return Value::Object{
      {"path", path},
      {"ok", report.ok()},
      {"check", report.check.empty() ? Value() : Value(report.check)},
      {"ticks", report.ticks},
      {"samples", report.samples},
      {"events", report.events},
      {"duration_s", report.duration.seconds()},
      {"final_hash", report.final_hash ? Value(DescribeHash(*report.final_hash)) : Value()},
      {"first_divergent_tick", divergent ? Value(*divergent) : Value()},
      {"verified_ticks", report.verified_ticks},
      {"expectations", report.expectations},
      {"updated", report.updated},
      {"changed", report.changed},
      {"event_counts", std::move(counts)},
      {"never_raised", Value::Array(report.never_raised.begin(), report.never_raised.end())},
      {"failures", std::move(failures)},
      {"notes", Value::Array(report.findings.notes.begin(), report.findings.notes.end())},
      {"error", report.refusal.empty() ? Value() : Value(report.refusal)}};
}

Value ResultOfCorpus(Value::Array traces) {
  bool ok = !traces.empty();
  std::map<std::string, EventCount> totals;
  std::set<std::string> unraised;
  Value::Array changed;
  for (const Value& item : traces) {
    const ValueReader trace(item, "");
    ok &= trace["ok"].Flag();
    if (trace["changed"].Flag()) changed.emplace_back(trace["path"].Text());
    for (const auto& [name, in] : trace["event_counts"].Members()) {
      totals[name].recorded += CountIn(in).recorded;
      totals[name].now += CountIn(in).now;
    }
    for (std::string& name : TextsIn(trace["never_raised"])) unraised.insert(std::move(name));
  }
  Value::Object counts;
  for (const auto& [name, count] : totals) {
    counts.push_back({name, ValueOf(count)});
    if (count.now > 0) unraised.erase(name);
  }
  return Value::Object{{"ok", ok},
                       {"traces", std::move(traces)},
                       {"changed", std::move(changed)},
                       {"event_counts", std::move(counts)},
                       {"never_raised", Value::Array(unraised.begin(), unraised.end())}};
}

std::string DescribeCorpus(const Value& corpus) {
  const ValueReader root(corpus, "");
  std::string text = absl::StrFormat("\n%-24s %10s %10s\n", "event", "recorded", "now");
  for (const auto& [name, in] : root["event_counts"].Members()) {
    const auto [recorded, now] = CountIn(in);
    text += absl::StrFormat("%-24s %10d %10d%s\n", name, recorded, now,
                            now == recorded ? "" : absl::StrFormat("  %+d", now - recorded));
  }
  for (const auto& [list, title] :
       {std::pair{"never_raised", "Never raised"}, {"changed", "Changed"}}) {
    const std::vector<std::string> names = TextsIn(root[list]);
    if (!names.empty()) text += Cat(title, ": ", absl::StrJoin(names, ", "), "\n");
  }
  const std::vector<ValueReader> traces = root["traces"].Items();
  const auto passed = std::count_if(traces.begin(), traces.end(),
                                    [](const ValueReader& trace) { return trace["ok"].Flag(); });
  return Cat(text, passed, " of ", traces.size(), " traces passed");
}

std::string ToJunit(const Value& corpus, std::span<const double> elapsed_s) {
  const ValueReader root(corpus, "");
  int errors = 0;
  int failures = 0;
  size_t tests = 0;
  double total_s = 0;
  std::string cases;
  for (const ValueReader& trace : root["traces"].Items()) {
    if (!trace["ok"].Flag()) ++(trace["error"].present() ? errors : failures);
    const double own_s = tests < elapsed_s.size() ? elapsed_s[tests] : 0;
    ++tests;
    total_s += own_s;
    cases += TestCase(trace, own_s);
  }
  const std::string totals = absl::StrFormat(R"(tests="%d" failures="%d" errors="%d" time="%.3f")",
                                             tests, failures, errors, total_s);
  return Cat("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites ", totals,
             ">\n  <testsuite name=\"afield replay\" ", totals, ">\n", Properties(root), cases,
             "  </testsuite>\n</testsuites>\n");
}

}  // namespace afield
