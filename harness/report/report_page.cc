#include <array>
#include <cassert>

#include "absl/strings/str_replace.h"
#include "afield/embedded_file.h"
#include "afield/text.h"
#include "harness/report/page_values.h"
#include "harness/report/report.h"

namespace afield {

std::span<const EmbeddedFile> ReportPageFiles();

namespace {

// In the order in which they run. They share one scope.
constexpr std::array kPageScripts{"format",   "canvas", "clock", "world",  "map",
                                  "timeline", "list",   "shots", "health", "main"};

std::string PageFile(std::string_view name) {
  const EmbeddedFile* file = FindEmbedded(ReportPageFiles(), name);
  assert(file != nullptr);
  return std::string(file->text);
}

}  // namespace

// Users' text goes only into the data, and the scripts only ever show it as text.
std::string RenderReportPage(const Value& report) {
  std::string scripts = "\"use strict\";\n";
  for (const char* name : kPageScripts) scripts += PageFile(name);
  return absl::StrReplaceAll(PageFile("page"), {{"/*STYLE*/", PageFile("style")},
                                                {"/*SCRIPTS*/", scripts},
                                                {"/*DATA*/", ToScriptJson(report)}});
}

}  // namespace afield
