#include "harness/commands/junit.h"

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "afield/text.h"
#include "io/base/text_encoding.h"

namespace afield {
namespace {

std::string XmlText(std::string_view text) {
  return absl::StrReplaceAll(Printable(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

std::string Problem(std::string_view element, std::string_view type, std::string_view text) {
  return Cat("      <", element, " type=\"", type, "\" message=\"",
             XmlText(text.substr(0, text.find('\n'))), "\">", XmlText(text), "</", element, ">\n");
}

std::string TestCase(const JudgedTrace& trace) {
  const Findings& findings = trace.report.findings;
  std::string xml =
      absl::StrFormat("    <testcase classname=\"replay\" name=\"%s\" time=\"%.3f\">\n",
                      XmlText(trace.path), trace.elapsed_s);
  if (!trace.report.refusal.empty()) {
    xml += Problem("error", "refused", trace.report.refusal);
  } else if (!findings.failures.empty()) {
    // Most readers show only one failure of a test case.
    std::string all;
    for (const Failure& failure : findings.failures) all += failure.message + "\n";
    xml += Problem("failure", findings.failures[0].KindName(), all);
  }
  if (!findings.notes.empty()) {
    xml +=
        Cat("      <system-out>", XmlText(absl::StrJoin(findings.notes, "\n")), "</system-out>\n");
  }
  return xml + "    </testcase>\n";
}

}  // namespace

std::string ToJunit(std::span<const JudgedTrace> traces) {
  int errors = 0;
  int failures = 0;
  double elapsed_s = 0;
  std::string cases;
  for (const JudgedTrace& trace : traces) {
    if (!trace.report.ok()) ++(trace.report.refusal.empty() ? failures : errors);
    elapsed_s += trace.elapsed_s;
    cases += TestCase(trace);
  }
  const std::string totals = absl::StrFormat(R"(tests="%d" failures="%d" errors="%d" time="%.3f")",
                                             traces.size(), failures, errors, elapsed_s);
  return Cat("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites ", totals,
             ">\n  <testsuite name=\"afield replay\" ", totals, ">\n", cases,
             "  </testsuite>\n</testsuites>\n");
}

}  // namespace afield
