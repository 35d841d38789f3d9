#include <utility>

#include "core/base/status_macros.h"
#include "io/devices/device_protocol.h"
#include "io/devices/device_rig.h"
#include "io/devices/drivers.h"
#include "io/import/import.h"
#include "io/import/import_format.h"
#include "io/import/import_source.h"

namespace afield {
namespace {

// Samples are queued this long before they are due, so that a slow disk delays none.
constexpr Duration kReadAhead = Seconds(2);

class FileDriver final : public DeviceDriver {
 public:
  FileDriver(std::unique_ptr<Source> source, std::vector<StreamDeclaration>& streams)
      : owner_(std::move(source)), import_(dynamic_cast<ImportSource&>(*owner_)) {
    // Before the first sample, it gives only its declarations.
    import_.Poll(Time{}, samples_).IgnoreError();
    streams.clear();
    for (Sample& sample : samples_) {
      streams.push_back(std::get<StreamDeclaration>(std::move(sample.payload)));
    }
    streams_ = streams.size();
  }

  absl::Status Serve(DeviceLink& link) override {
    do {
      samples_.clear();
      const absl::Status status = import_.Poll(link.Now() + kReadAhead, samples_);
      for (Sample& sample : samples_) link.Deliver(std::move(sample));
      if (status.ok()) continue;
      for (StreamId stream = 0; stream < streams_; ++stream) {
        link.Down(stream, std::string(status.message()));
      }
      break;
    } while (import_.has_more() && link.Sleep(Milliseconds(100)));
    return absl::OkStatus();
  }

 private:
  std::unique_ptr<Source> owner_;
  ImportSource& import_;
  size_t streams_ = 0;
  std::vector<Sample> samples_;
};

// What the importer would have from its options goes into the file's entry in the rig.
absl::Status StoreFileInRig(const DeviceUri& uri, const std::string& path, Value& rig) {
  Value import;
  for (const char* key : {"format", "columns", "time_unit", "quat_order"}) {
    if (const std::string* value = uri.Find(key)) import[key] = *value;
  }
  if (uri.Find("rate_hz") != nullptr) {
    AFIELD_ASSIGN_OR_RETURN(import["rate_hz"], uri.NumberOr("rate_hz", 1, {1e-3, 1e5}));
  }
  AFIELD_ASSIGN_OR_RETURN(Value entry, FrameKeysOf(uri));
  if (!import.is_null()) entry["import"] = std::move(import);
  StoreStreamEntry(FileName(path), {}, entry, rig);
  return absl::OkStatus();
}

}  // namespace

MadeDriver MakeFileDriver(DevicePlan& plan) {
  ImportOptions options;
  for (const DeviceUri& uri : plan.uris) {
    // In file://walk.nmea, what looks like a host begins a relative path.
    const std::string path = uri.host == "localhost" ? uri.path : uri.host + uri.path;
    if (path.empty() || uri.port)
      return uri.Mistake("file takes a path, as in file:///data/walk.nmea.");
    AFIELD_RETURN_IF_ERROR(StoreFileInRig(uri, path, plan.rig));
    options.files.push_back(uri.role ? Cat(uri.role->ToString(), "=", path) : path);
  }
  const Warn warn = [&plan](std::string_view message) { plan.warn(InUriTerms(message)); };
  absl::StatusOr<Import> import = OpenImport(options, plan.rig, warn);
  if (!import.ok()) return BadInput(InUriTerms(std::string(import.status().message())));
  plan.rig = std::move(import->rig);
  // Their streams go by the files' names, as an import's do, and those have their entries.
  plan.uris.clear();
  return std::make_unique<FileDriver>(std::move(import->source), plan.streams);
}

}  // namespace afield
