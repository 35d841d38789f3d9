#include "harness/commands/shard.h"

#include <filesystem>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/checks/corpus.h"
#include "io/trace/mcap/mcap_bytes.h"

namespace afield {

Value Shard::Label(std::span<const std::string> all_paths, const std::string& options) const {
  // Not by whole paths, since each machine may keep its checkout somewhere else.
  uint32_t digest = Crc32(options);
  for (const std::filesystem::path path : all_paths) {
    std::error_code error;
    digest =
        Crc32(Cat(path.filename().string(), " ", std::filesystem::file_size(path, error)), digest);
  }
  return Value::Object{{"shard", Value::Array{number, count}}, {"shard_of", Cat(digest)}};
}

absl::StatusOr<Verdict> TellOfCorpus(const Value& corpus, std::span<const double> elapsed_s,
                                     std::optional<OutputFile> junit, Console& console) {
  if (junit) {
    AFIELD_RETURN_IF_ERROR(junit->Write(ToJunit(corpus, elapsed_s)));
    AFIELD_RETURN_IF_ERROR(junit->Commit());
  }
  const std::vector<ValueReader> traces = ValueReader(corpus, "")["traces"].Items();
  if (traces.size() > 1) console.Say(DescribeCorpus(corpus));
  console.Result(corpus);
  Verdict verdict = Verdict::kPassed;
  for (const ValueReader& trace : traces) {
    if (trace["error"].present()) return Verdict::kRefused;
    if (!trace["ok"].Flag()) verdict = Verdict::kFailed;
  }
  return verdict;
}

void DeclareJobFlags(JobLimits& limits, Shard& shard, Flags& flags) {
  flags.Integer("--jobs", {0, 256}, limits.parallel,
                "How many processes run at once. 0 runs in this one, for a debugger.");
  flags.Number(
      "--timeout", "S", {0.1, 1e6}, limits.timeout_s,
      "A run has hung once one tick has taken this much CPU time, or has slept this long.");
  flags.Custom(
      "--shard", "I/N", "Take the Ith of N even shares, counting from 1.",
      [&shard](const std::string& text) {
        const size_t slash = text.find('/');
        int64_t count = 0;
        int64_t number = 0;
        if (slash == std::string::npos ||
            !ParseInteger(text.substr(slash + 1), {1, 1e6}, count).ok() ||
            !ParseInteger(text.substr(0, slash), {1, static_cast<double>(count)}, number).ok()) {
          return BadInput("\"", text, "\" is not a share. Of four, they are 1/4 to 4/4.");
        }
        shard = {static_cast<uint64_t>(number), static_cast<uint64_t>(count)};
        return absl::OkStatus();
      });
}

}  // namespace afield
