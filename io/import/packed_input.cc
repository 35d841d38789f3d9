#include "io/import/packed_input.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/formats/archive.h"
#include "io/formats/words.h"

namespace afield {
namespace {

// Speaks of the archive, where the recording that it wraps speaks of the unpacked file.
class UnpackedRecording final : public Recording {
 public:
  UnpackedRecording(std::unique_ptr<Recording> plain, Unpacker::Contents contents)
      : plain_(std::move(plain)), contents_(std::move(contents)) {
    Rename();
  }

  absl::StatusOr<bool> Read(Readings& out) override {
    const absl::StatusOr<bool> more = plain_->Read(out);
    if (!more.ok())
      return absl::Status(more.status().code(),
                          contents_.Shown(std::string(more.status().message())));
    if (!*more) Rename();
    return more;
  }
  const DecodeReport& report() override { return plain_->report(); }

 private:
  void Rename() {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): it is part of what this owns.
    auto& report = const_cast<DecodeReport&>(plain_->report());
    for (std::string* text : {&report.origin, &report.why_empty}) *text = contents_.Shown(*text);
    for (std::vector<std::string>* texts : {&report.warnings, &report.first_skips}) {
      for (std::string& text : *texts) text = contents_.Shown(text);
    }
  }

  std::unique_ptr<Recording> plain_;
  Unpacker::Contents contents_;
};

// Any text passes for a table, so one counts only by its name, and only if nothing else does.
absl::StatusOr<std::vector<std::string>> RecordingsAmong(const std::vector<std::string>& files,
                                                         const PlainFormats& formats) {
  std::vector<std::string> known;
  std::vector<std::string> tables;
  for (const std::string& file : files) {
    const std::string name = Lowered(FileName(file));
    if (name.starts_with("readme") || name.starts_with("licen")) continue;
    AFIELD_ASSIGN_OR_RETURN(const Probe probe, Probe::Of(file));
    const std::string format = formats.name_of(probe);
    if (format != "csv") {
      if (!format.empty()) known.push_back(file);
    } else if (IsAmong(name.substr(name.rfind('.') + 1), "csv tsv txt tum")) {
      tables.push_back(file);
    }
  }
  // A table beside another recording may be a second one.
  std::ranges::copy_if(tables, std::back_inserter(known),
                       [only_tables = known.empty()](const std::string& file) {
                         return only_tables || !absl::EndsWithIgnoreCase(file, ".txt");
                       });
  return known;
}

absl::StatusOr<Probe> FindRecording(const Unpacker::Contents& contents,
                                    const PlainFormats& formats) {
  if (contents.files.size() == 1) return Probe::Of(contents.files.front());
  for (std::string folder = contents.root;;) {
    AFIELD_ASSIGN_OR_RETURN(Probe probe, Probe::Of(folder));
    if (!formats.name_of(probe).empty()) return probe;
    if (probe.entries.size() != 1) break;
    folder = Cat(folder, "/", probe.entries.front());
  }
  AFIELD_ASSIGN_OR_RETURN(const std::vector<std::string> recordings,
                          RecordingsAmong(contents.files, formats));
  if (recordings.size() == 1) return Probe::Of(recordings.front());
  std::vector<std::string> names;
  for (const std::string& file : recordings.empty() ? contents.files : recordings) {
    if (names.size() < 5) names.push_back(Excerpt(file.substr(contents.root.size() + 1)));
  }
  return BadInput(contents.root, ": it holds ",
                  recordings.empty() ? "no recording that afield reads, but files"
                                     : Cat(recordings.size(), " recordings"),
                  " such as ", absl::StrJoin(names, ", "),
                  ". Unpack it, and name the files to import.");
}

}  // namespace

absl::StatusOr<OpenedInput> OpenPackedInput(const std::string& path, const PlainFormats& formats) {
  Unpacker unpacker(kLargestUnpackedRecording);
  AFIELD_ASSIGN_OR_RETURN(Unpacker::Contents contents, unpacker.Unpack(path));
  const absl::StatusOr<Probe> probe = FindRecording(contents, formats);
  absl::StatusOr<OpenedInput> input = probe.ok() ? formats.open(*probe) : probe.status();
  if (!input.ok()) return BadInput(contents.Shown(std::string(input.status().message())));
  contents.files.clear();
  input->other_paths = {path};
  for (std::string& warning : input->warnings) warning = contents.Shown(warning);
  for (InputPart& part : input->parts) {
    part.path = contents.Shown(part.path);
    part.open = [open = std::move(part.open), contents] {
      return std::make_unique<UnpackedRecording>(open(), contents);
    };
  }
  return input;
}

}  // namespace afield
