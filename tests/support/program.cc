#include "tests/support/program.h"

#include <sys/wait.h>

#include <cstdlib>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "afield/text.h"
#include "io/base/json.h"
#include "io/base/shell_words.h"

namespace afield {

Value Outcome::Json() const { return ParseJson(out, "output").value_or(Value()); }

std::vector<Value> Outcome::Lines() const {
  std::vector<Value> lines;
  for (const absl::string_view line : absl::StrSplit(out, '\n', absl::SkipEmpty())) {
    lines.push_back(ParseJson({line.data(), line.size()}, "output").value());
  }
  return lines;
}

Outcome Shell::operator()(const std::string& command) const {
  const ScratchFolder streams;
  const std::string script =
      Cat("cd ", ShellWord(folder.path()), " && export PATH=", ShellWord(InBuildTree("")),
          ":\"$PATH\" DATA=", ShellWord(RealData("")), " && { ", command, "\n} </dev/null >",
          ShellWord(streams.Path("out")), " 2>", ShellWord(streams.Path("err")));
  const int status = std::system(script.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          ContentsOf(streams.Path("out")), ContentsOf(streams.Path("err"))};
}

Value At(const Value& tree, std::string_view path) {
  const Value* value = &tree;
  for (const absl::string_view step : absl::StrSplit(ForAbseil(path), '/')) {
    size_t index = 0;
    if (value->array() != nullptr && absl::SimpleAtoi(step, &index) &&
        index < value->array()->size()) {
      value = &(*value->array())[index];
    } else {
      value = value->Find({step.data(), step.size()});
    }
    if (value == nullptr) return {};
  }
  return *value;
}

}  // namespace afield
