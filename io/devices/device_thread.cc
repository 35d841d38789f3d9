#include "io/devices/device_thread.h"

#include <sys/eventfd.h>

#include <algorithm>
#include <utility>

namespace afield {
namespace {

constexpr Duration kFirstRetry = Milliseconds(50);
constexpr Duration kSlowestRetry = Milliseconds(500);

size_t LoadOfValue(const Value& value) {
  size_t load = 1 + (value.text() != nullptr ? value.text()->size() / sizeof(Sample) : 0);
  if (const Value::Array* items = value.array()) {
    for (const Value& item : *items) load += LoadOfValue(item);
  } else if (const Value::Object* members = value.object()) {
    for (const Value::Member& member : *members) {
      load += member.key.size() / sizeof(Sample) + LoadOfValue(member.value);
    }
  }
  return load;
}

// About how many plain samples would take as much memory.
size_t LoadOf(const Payload& payload) {
  size_t bytes = 0;
  if (const auto* patch = std::get_if<ScanPatch>(&payload)) {
    bytes = patch->patch.size() + std::span(patch->vertices_m).size_bytes() +
            std::span(patch->triangles).size_bytes();
  } else if (const auto* data = std::get_if<GameData>(&payload)) {
    bytes = data->bytes.size();
  } else if (const auto* axes = std::get_if<AxesSample>(&payload)) {
    bytes = std::span(axes->values).size_bytes();
  } else if (const auto* sighting = std::get_if<MarkerSighting>(&payload)) {
    bytes = sighting->marker.size();
  } else if (const auto* link = std::get_if<LinkStatus>(&payload)) {
    bytes = link->detail.size();
  } else if (const auto* command = std::get_if<Command>(&payload)) {
    return command->name.size() / sizeof(Sample) + LoadOfValue(command->arguments);
  }
  return 1 + bytes / sizeof(Sample);
}

}  // namespace

DeviceThread::DeviceThread(std::unique_ptr<DeviceDriver> driver,
                           std::vector<StreamDeclaration> streams, const std::string& absence)
    : driver_(std::move(driver)), wake_(eventfd(0, EFD_CLOEXEC)), statuses_(streams.size()) {
  for (StreamId id = 0; id < streams.size(); ++id) {
    Push({.stream = id, .payload = std::move(streams[id])});
    if (absence.empty()) continue;
    statuses_[id] = LinkStatus{false, absence};
    Push({.stream = id, .payload = LinkStatus{false, absence}});
  }
}

DeviceThread::~DeviceThread() {
  RequestStop();
  Join();
}

void DeviceThread::Start(Clock& clock) {
  clock_ = &clock;
  thread_ = std::thread([this] { Loop(); });
}

void DeviceThread::RequestStop() {
  stopping_ = true;
  eventfd_write(wake_.get(), 1);
}

void DeviceThread::Join() {
  if (thread_.joinable()) thread_.join();
}

void DeviceThread::Take(Time until, std::vector<Sample>& samples) {
  const std::lock_guard lock(mutex_);
  // By load, so that a scan that comes all at once is spread over many ticks.
  for (size_t taken = 0; taken < kMostPerTake && !queue_.empty();) {
    if (queue_.front().arrival >= until) break;
    const size_t load = LoadOf(queue_.front().payload);
    taken += load;
    load_ -= load;
    samples.push_back(std::move(queue_.front()));
    queue_.pop_front();
  }
}

bool DeviceThread::has_more() const {
  const std::lock_guard lock(mutex_);
  return !ended_ || !queue_.empty();
}

void DeviceThread::Loop() {
  Duration pause = kFirstRetry;
  do {
    const absl::Status status = driver_->Serve(*this);
    if (status.ok() || stopping_) break;
    const std::string why(status.message());
    for (StreamId stream = 0; stream < statuses_.size(); ++stream) Down(stream, why);
    pause = std::exchange(delivered_, false) ? kFirstRetry : std::min(pause + pause, kSlowestRetry);
  } while (Sleep(pause));
  const std::lock_guard lock(mutex_);
  ended_ = true;
}

bool DeviceThread::Wait(std::span<pollfd> descriptors, Duration timeout) {
  waited_.assign(descriptors.begin(), descriptors.end());
  waited_.push_back({.fd = wake_.get(), .events = POLLIN});
  const int64_t ns = std::max<int64_t>(timeout.ns, 0);
  const timespec limit{ns / kNanosecondsPerSecond, ns % kNanosecondsPerSecond};
  const bool ready = !stopping_ && ppoll(waited_.data(), waited_.size(), &limit, nullptr) > 0;
  for (size_t i = 0; i < descriptors.size(); ++i) {
    descriptors[i].revents = ready ? waited_[i].revents : short{0};
  }
  return !stopping_;
}

StreamId DeviceThread::Declare(StreamDeclaration declaration) {
  const auto id = static_cast<StreamId>(statuses_.size());
  statuses_.emplace_back();
  Push({.stream = id, .arrival = Now(), .payload = std::move(declaration)});
  return id;
}

void DeviceThread::Deliver(Sample sample) {
  delivered_ = true;
  if (const auto* status = std::get_if<LinkStatus>(&sample.payload)) {
    statuses_[sample.stream] = *status;
  } else if (!IsUp(sample.stream)) {
    SetStatus(sample.stream, {.connected = true}, sample.arrival);
  }
  Push(std::move(sample));
}

bool DeviceThread::IsUp(StreamId stream) const {
  const std::optional<LinkStatus>& status = statuses_[stream];
  return status && status->connected;
}

void DeviceThread::Up(StreamId stream) {
  if (!IsUp(stream)) SetStatus(stream, {.connected = true}, Now());
}

void DeviceThread::Down(StreamId stream, std::string_view why) {
  SetStatus(stream, {false, std::string(why)}, Now());
}

void DeviceThread::Note(StreamId stream, std::string_view remark) {
  if (IsUp(stream)) SetStatus(stream, {true, std::string(remark)}, Now());
}

void DeviceThread::SetStatus(StreamId stream, const LinkStatus& status, Time arrival) {
  if (std::exchange(statuses_[stream], status) == status) return;
  Push({.stream = stream, .arrival = arrival, .payload = status});
}

// Waiting leaves the bytes with the kernel or the sender, so no button's edge is thrown away here.
void DeviceThread::Push(Sample sample) {
  const size_t load = LoadOf(sample.payload);
  do {
    const std::lock_guard lock(mutex_);
    if (load_ < kCapacity) {
      load_ += load;
      queue_.push_back(std::move(sample));
      return;
    }
  } while (Sleep(Milliseconds(5)));
}

}  // namespace afield
