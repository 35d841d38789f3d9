#include "harness/match/evidence.h"

#include <filesystem>

#include "afield/text.h"
#include "harness/checks/findings.h"
#include "io/base/input_file.h"
#include "io/base/output_file.h"
#include "io/base/text_encoding.h"

namespace afield {

std::string DescribeEvidence(const Simulation& simulation, std::span<const Sample> samples) {
  const World& world = simulation.world();
  std::string text =
      Cat(DescribeTick(world.tick(), world.level().rate), "\nrevision ",
          simulation.revision().ToString(), "\nhash ", DescribeHash(simulation.hash()), "\n");
  for (const Sample& sample : samples) {
    const Role* role = world.RoleOf(sample.stream);
    text += Cat("sample ", sample.sequence, " of stream ", sample.stream,
                role == nullptr ? "" : Cat(", ", role->ToString()), "\n");
  }
  for (const Event& event : simulation.events()) {
    text += Cat("event ", DescribeEvent(world.now(), event), "\n");
  }
  for (const StateField& field : simulation.Describe()) {
    text += Cat(field.path, " = ", field.value, "\n");
  }
  return text;
}

void SaveEvidence(const std::string& folder, Tick tick, std::string_view side,
                  std::string_view text, const Warn& tell) {
  namespace fs = std::filesystem;
  if (folder.empty()) return;
  // The server's text is a stranger's, and will be shown on a terminal.
  const std::string contents = Printable(text);
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  std::string path;
  for (int copy = 1;; ++copy) {
    path = fs::path(folder) /
           Cat("mismatch-", tick, "-", side, copy > 1 ? Cat("-", copy) : "", ".txt");
    if (!fs::exists(fs::symlink_status(path, ignored))) break;
    const absl::StatusOr<std::string> there = ReadWholeFile(path, contents.size());
    if (there.ok() && *there == contents) break;
  }
  const absl::Status status = WriteWholeFile({path, /*force=*/true}, {}, contents);
  if (!tell) return;
  tell(status.ok() ? Cat("the ", side, "'s state at tick ", tick, " is in ", path, ".")
                   : Cat("the evidence was not saved. ", status.message()));
}

}  // namespace afield
