#include "io/devices/devices.h"

#include <algorithm>
#include <utility>

#include "afield/simulation.h"
#include "core/base/status_macros.h"
#include "io/devices/device_rig.h"
#include "io/devices/device_thread.h"
#include "io/formats/decoder.h"

namespace afield {
namespace {

constexpr size_t kMostUris = 128;

// The URIs that one driver serves.
struct UriGroup {
  DeviceScheme scheme;
  const DeviceKind* own = nullptr;  // If the scheme is the program's.
  std::vector<DeviceUri> uris{};
};

class OwnKindDriver final : public DeviceDriver {
 public:
  OwnKindDriver(DeviceKind kind, DeviceUri uri) : kind_(std::move(kind)), uri_(std::move(uri)) {}
  absl::Status Serve(DeviceLink& link) override { return kind_.serve(uri_, link); }

 private:
  const DeviceKind kind_;
  const DeviceUri uri_;
};

absl::StatusOr<UriGroup> EmptyGroupFor(const DeviceUri& uri, std::span<const DeviceKind> own) {
  std::vector<std::string> names;
  for (const DeviceKind& kind : own) {
    names.emplace_back(kind.scheme);
    if (kind.scheme != uri.scheme) continue;
    return UriGroup{{.name = kind.scheme,
                     .parameters = kind.parameters,
                     .form = AddressForm::kOwn,
                     .default_part = kind.default_part},
                    &kind};
  }
  for (const DeviceScheme& scheme : DeviceSchemes()) {
    if (scheme.name == uri.scheme) return UriGroup{scheme};
    names.emplace_back(scheme.name);
  }
  return uri.Mistake("there is no kind of device called ", Excerpt(uri.scheme), ". ",
                     SuggestName(uri.scheme, names));
}

absl::Status CompleteAddress(const DeviceScheme& scheme, DeviceUri& uri) {
  if (scheme.form == AddressForm::kOwn) return absl::OkStatus();
  if (scheme.form == AddressForm::kPath) {
    if (uri.host.empty() && !uri.port && !uri.path.empty()) return absl::OkStatus();
    return uri.Mistake(scheme.name, " takes a path, after three slashes, as in ", scheme.example,
                       uri.port && scheme.name == "nmea" ? ". For a server, use nmea+tcp." : ".");
  }
  const bool takes_path = scheme.form == AddressForm::kHostAndPath && uri.path.starts_with('/');
  const bool has_path = !uri.path.empty() && uri.path != "/";
  const bool is_number =
      !uri.host.empty() && uri.host.find_first_not_of("0123456789") == uri.host.npos;
  if ((has_path && !takes_path) || is_number || uri.host.find('@') != uri.host.npos) {
    return uri.Mistake(scheme.name, " takes a host and a port, as in ", scheme.example, ".");
  }
  if (uri.host.empty()) uri.host = "127.0.0.1";
  if (!uri.port) uri.port = scheme.default_port;
  return absl::OkStatus();
}

bool IsSameDevice(const DeviceScheme& scheme, const DeviceUri& a, const DeviceUri& b) {
  if (a.scheme != b.scheme) return false;
  if (scheme.name == "speech" && a.TextOr("device", "") != b.TextOr("device", "")) return false;
  // Logs are lined up with one another, as an import's are.
  if (scheme.name == "file") return true;
  const bool by_host =
      scheme.form == AddressForm::kHost || scheme.form == AddressForm::kHostAndPath;
  return a.host == b.host && a.port == b.port && (by_host || a.path == b.path);
}

absl::StatusOr<std::vector<UriGroup>> GroupUris(std::span<const std::string> arguments,
                                                std::span<const DeviceKind> own) {
  if (arguments.size() > kMostUris) {
    return BadInput("there are ", arguments.size(), " URIs. A run takes up to ", kMostUris, ".");
  }
  std::vector<UriGroup> groups;
  for (const std::string& argument : arguments) {
    AFIELD_ASSIGN_OR_RETURN(DeviceUri uri, DeviceUri::Parse(argument));
    AFIELD_ASSIGN_OR_RETURN(UriGroup fresh, EmptyGroupFor(uri, own));
    const DeviceScheme* scheme = &fresh.scheme;
    AFIELD_RETURN_IF_ERROR(CompleteAddress(*scheme, uri));
    AFIELD_RETURN_IF_ERROR(uri.CheckParameters(scheme->parameters));
    const auto same = std::find_if(groups.begin(), groups.end(), [&](const UriGroup& group) {
      return IsSameDevice(*scheme, group.uris.front(), uri);
    });
    if (same == groups.end()) {
      groups.emplace_back(std::move(fresh)).uris.push_back(std::move(uri));
    } else if (scheme->shares_device) {
      same->uris.push_back(std::move(uri));
    } else {
      return uri.Mistake("it is the same device as ", same->uris.front().text, ". Name it once.");
    }
  }
  return groups;
}

}  // namespace

Devices::Devices() = default;

Devices::~Devices() { Stop(); }

absl::StatusOr<std::unique_ptr<Devices>> Devices::Open(std::span<const std::string> arguments,
                                                       Value& rig, const Warn& warn,
                                                       std::span<const DeviceKind> own) {
  AFIELD_ASSIGN_OR_RETURN(std::vector<UriGroup> groups, GroupUris(arguments, own));
  std::unique_ptr<Devices> devices(new Devices());
  for (UriGroup& group : groups) {
    DevicePlan plan{.uris = std::move(group.uris), .rig = rig, .warn = warn};
    for (const DeviceUri& uri : plan.uris) {
      const Role usual{.part = std::string(group.scheme.default_part)};
      plan.streams.push_back({uri.text, uri.role.value_or(usual), DeviceClock::kFree});
    }
    std::unique_ptr<DeviceDriver> driver;
    if (group.own != nullptr) {
      driver = std::make_unique<OwnKindDriver>(*group.own, plan.uris.front());
    } else {
      AFIELD_ASSIGN_OR_RETURN(driver, group.scheme.make(plan));
    }
    for (const DeviceUri& uri : plan.uris) {
      AFIELD_ASSIGN_OR_RETURN(const Value typed, FrameKeysOf(uri));
      StoreStreamEntry(uri.text, plan.stream_defaults, typed, rig);
      if (plan.adds_streams) StoreStreamEntry(uri.text + "#*", plan.stream_defaults, typed, rig);
    }
    devices->members_.push_back(
        {std::make_unique<DeviceThread>(std::move(driver), std::move(plan.streams), plan.absence)});
  }
  return devices;
}

void Devices::Start(Clock& clock) {
  for (const Member& member : members_) member.thread->Start(clock);
}

void Devices::Stop() {
  for (const Member& member : members_) member.thread->RequestStop();
  for (const Member& member : members_) member.thread->Join();
}

void Devices::Introduce(const Vocabulary& vocabulary) {
  if (std::exchange(introduced_, true)) return;
  for (const Member& member : members_) member.thread->driver().Meet(vocabulary);
}

absl::Status Devices::Poll(Time until, const Simulation& seen, std::vector<Sample>& samples) {
  Introduce(seen.vocabulary());
  Poll(until, samples);
  return absl::OkStatus();
}

void Devices::Poll(Time until, std::vector<Sample>& samples) {
  Introduce({});
  const auto by_arrival = [](const Sample& a, const Sample& b) { return a.arrival < b.arrival; };
  const auto first = static_cast<ptrdiff_t>(samples.size());
  for (Member& member : members_) {
    const size_t own = samples.size();
    member.thread->Take(until, samples);
    Time latest;
    for (Sample& sample : std::span(samples).subspan(own)) {
      if (std::holds_alternative<StreamDeclaration>(sample.payload)) {
        member.streams.push_back(stream_count_++);
      }
      sample.stream = member.streams[sample.stream];
      latest = sample.arrival = std::max(latest, sample.arrival);
    }
  }
  if (members_.size() > 1) std::stable_sort(samples.begin() + first, samples.end(), by_arrival);
}

bool Devices::has_more() const {
  return std::any_of(members_.begin(), members_.end(),
                     [](const Member& member) { return member.thread->has_more(); });
}

std::vector<DeviceDriver*> Devices::drivers() const {
  std::vector<DeviceDriver*> all;
  all.reserve(members_.size());
  for (const Member& member : members_) all.push_back(&member.thread->driver());
  return all;
}

std::string ExampleUris(std::span<const DeviceKind> own) {
  std::string list;
  for (const DeviceKind& kind : own) list += Cat(list.empty() ? "" : ", ", kind.example);
  for (const DeviceScheme& scheme : DeviceSchemes()) {
    list += Cat(list.empty() ? "" : ", ", scheme.example);
  }
  return list;
}

}  // namespace afield
