// Importing files, with no simulation.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "io/import/import.h"
#include "io/import/import_source.h"
#include "tests/support/matchers.h"

namespace afield {

struct Imported {
  template <typename T>
  std::vector<T> All() const {
    std::vector<T> found;
    for (const Sample& sample : samples) {
      if (const T* payload = std::get_if<T>(&sample.payload)) found.push_back(*payload);
    }
    return found;
  }
  std::vector<double> TimesS(StreamId stream = 0) const {
    std::vector<double> times;
    for (const Sample& sample : samples) {
      if (sample.stream == stream) times.push_back(sample.arrival.seconds());
    }
    return times;
  }
  // "NAME=ROLE" of each stream.
  std::vector<std::string> Streams() const {
    std::vector<std::string> names;
    names.reserve(streams.size());
    for (const StreamDeclaration& stream : streams) {
      names.push_back(stream.name + "=" + stream.role.ToString());
    }
    return names;
  }

  absl::Status status;
  std::vector<StreamDeclaration> streams{};
  std::vector<Sample> samples{};  // Without the declarations.
  std::vector<std::string> warnings{};
  Value rig{};
  std::vector<ImportedFile> files{};
};

// Also checks what every import promises: it begins at zero, keeps order and is as long as it said.
inline Imported ImportAll(const ImportOptions& options, const Value& rig = {}) {
  Imported result;
  absl::StatusOr<Import> import = OpenImport(
      options, rig, [&result](std::string_view text) { result.warnings.emplace_back(text); });
  result.status = import.status();
  if (!import.ok()) return result;
  result.rig = import->rig;
  result.files = import->files;
  std::vector<Sample> samples;
  result.status = dynamic_cast<ImportSource&>(*import->source).Poll(Time{INT64_MAX}, samples);
  for (Sample& sample : samples) {
    if (const auto* declaration = std::get_if<StreamDeclaration>(&sample.payload)) {
      result.streams.push_back(*declaration);
    } else {
      result.samples.push_back(std::move(sample));
    }
  }
  EXPECT_FALSE(import->source->has_more());
  EXPECT_EQ(result.samples.at(0).arrival.ns, 0);
  EXPECT_EQ(result.samples.back().arrival.ns, import->duration.ns);
  EXPECT_TRUE(
      std::is_sorted(result.samples.begin(), result.samples.end(),
                     [](const Sample& a, const Sample& b) { return a.arrival < b.arrival; }));
  return result;
}

}  // namespace afield
