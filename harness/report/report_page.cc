#include <cassert>

#include "absl/strings/str_replace.h"
#include "afield/embedded_file.h"
#include "afield/text.h"
#include "harness/report/page_values.h"
#include "harness/report/report.h"

namespace afield {

std::span<const EmbeddedFile> ReportPageFiles();

namespace {

std::string PageFile(std::string_view name) {
  const EmbeddedFile* file = FindEmbedded(ReportPageFiles(), name);
  assert(file != nullptr);
  return std::string(file->text);
}

// Users' text goes only into the data, and the scripts only ever show it as text. The scripts run
// in the order given, and share one scope.
std::string FilledPage(std::string_view page, std::initializer_list<std::string_view> names,
                       const Value& data) {
  std::string scripts = "\"use strict\";\n";
  for (const std::string_view name : names) scripts += PageFile(name);
  return absl::StrReplaceAll(PageFile("frame"),
                             {{"<!--BODY-->", PageFile(page)},
                              {"/*STYLE*/", PageFile("style") + PageFile("layout")},
                              {"/*SCRIPTS*/", scripts},
                              {"/*DATA*/", ToScriptJson(data)}});
}

}  // namespace

std::string RenderReportPage(const Value& report) {
  return FilledPage("page",
                    {"format", "canvas", "view", "looks", "world", "labels", "drawing", "map",
                     "hud", "plots", "timeline", "list", "shots", "health", "main"},
                    report);
}

std::string RenderCorpusPage(const Value& corpus) {
  return FilledPage("index", {"format", "corpus"}, corpus);
}

}  // namespace afield
