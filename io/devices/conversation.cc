#include "io/devices/conversation.h"

#include <algorithm>
#include <utility>

namespace afield {
namespace {

constexpr Duration kCheckPeriod = Milliseconds(100);
constexpr Duration kLeastSilence = Seconds(2.5);
constexpr Duration kMostSilence = Seconds(60);
constexpr Duration kComplaintPeriod = Seconds(10);

bool ComesSteadily(const Payload& payload) {
  return !std::holds_alternative<ButtonEdge>(payload) &&
         !std::holds_alternative<AxesSample>(payload);
}

}  // namespace

Conversation::Conversation(DeviceProtocol& protocol, DeviceLink& link, size_t streams)
    : protocol_(protocol),
      link_(link),
      decoder_(protocol.MakeDecoder()),
      vigils_(streams, {.last_reading = clock_.Now()}),
      last_bytes_(clock_.Now()) {}

absl::Status Conversation::Hear(std::string_view bytes, Time arrival) {
  bytes_ += static_cast<int64_t>(bytes.size());
  for (const char c : bytes.substr(0, 64)) {
    const bool is_text = (c >= ' ' && c <= '~') || c == '\r' || c == '\n' || c == '\t';
    garble_ += ((is_text ? 0 : 1) - garble_) / static_cast<double>(std::min<int64_t>(bytes_, 64));
  }
  last_bytes_ = clock_.Now();
  last_arrival_ = arrival;
  flushed_ = false;
  const absl::Status status = decoder_->Feed(bytes, readings_);
  Dispatch();
  return status.ok() ? status : absl::DataLossError(InUriTerms(std::string(status.message())));
}

void Conversation::Flush() {
  flushed_ = true;
  decoder_->Flush(readings_).IgnoreError();
  Dispatch();
}

void Conversation::Dispatch() {
  for (const Reading& reading : readings_) {
    targets_.clear();
    protocol_.Route(decoder_->report().channels[reading.channel], reading, link_, targets_);
    for (const StreamId stream : targets_) Pass(stream, reading);
  }
  readings_.clear();
}

void Conversation::Pass(StreamId stream, const Reading& reading) {
  if (stream >= vigils_.size()) vigils_.resize(stream + size_t{1}, {.last_reading = clock_.Now()});
  Vigil& vigil = vigils_[stream];
  if (const auto* status = std::get_if<LinkStatus>(&reading.payload)) {
    vigil.excuse = status->detail;
    if (!status->connected) link_.Down(stream, status->detail);
    return;
  }
  // A connection that is joined in mid-packet is not damaged.
  if (!skips_told_) skips_told_ = std::min<int64_t>(decoder_->report().skipped, 1);
  Sample sample{.stream = stream, .arrival = last_arrival_, .payload = reading.payload};
  if (reading.time) sample.device_time = *reading.time - reading.age;
  link_.Deliver(std::move(sample));

  const Time now = clock_.Now();
  const Duration gap = now - std::exchange(vigil.last_reading, now);
  if (vigil.heard && gap > Milliseconds(1)) vigil.last_gap = gap;
  vigil.heard = true;
  vigil.down = false;
  if (ComesSteadily(reading.payload)) {
    vigil.steady = true;
    vigil.excuse.clear();
  }
}

Duration Conversation::patience() {
  return flushed_ ? kCheckPeriod
                  : std::min(kCheckPeriod, last_bytes_ + protocol_.pause() - clock_.Now());
}

void Conversation::Tend() {
  const Time now = clock_.Now();
  if (!flushed_ && now - last_bytes_ >= protocol_.pause()) Flush();
  if (now < next_check_) return;
  next_check_ = now + kCheckPeriod;
  for (StreamId stream = 0; stream < vigils_.size(); ++stream) CheckSilence(stream, now);
  TellOfFaults(now);
}

void Conversation::CheckSilence(StreamId stream, Time now) {
  Vigil& vigil = vigils_[stream];
  if (!vigil.steady && vigil.excuse.empty() && (vigil.heard || protocol_.IsPresent(stream))) {
    vigil.down = false;
    return link_.Up(stream);
  }
  const Duration limit =
      std::clamp(Seconds(2.5 * vigil.last_gap.seconds()), kLeastSilence, kMostSilence);
  if (now - vigil.last_reading < limit) return;
  vigil.down = true;
  if (vigil.heard && vigil.excuse.empty()) {
    link_.Down(stream, "it has stopped reporting. Check its power and its cable.");
  } else {
    link_.Down(stream, WhyUnheard(stream));
  }
}

std::string Conversation::WhyUnheard(StreamId stream) const {
  if (!vigils_[stream].excuse.empty()) return vigils_[stream].excuse;
  return protocol_.WhySilent(stream, {decoder_->report(), bytes_, garble_ > 0.1});
}

std::string Conversation::WhyFruitless() const {
  const bool heard =
      std::any_of(vigils_.begin(), vigils_.end(), [](const Vigil& vigil) { return vigil.heard; });
  return heard || bytes_ == 0 || protocol_.IsPresent(0) ? "" : WhyUnheard(0);
}

void Conversation::TellOfFaults(Time now) {
  if (!skips_told_) return;
  const DecodeReport& report = decoder_->report();
  std::string remark;
  for (; warnings_told_ < report.warnings.size(); ++warnings_told_) {
    remark += Cat(remark.empty() ? "" : " ", InUriTerms(report.warnings[warnings_told_]));
  }
  if (report.skipped > *skips_told_ && now >= next_complaint_) {
    skips_told_ = report.skipped;
    next_complaint_ = now + kComplaintPeriod;
    remark += Cat(remark.empty() ? "" : " ", DamageRemark(report));
  }
  if (remark.empty()) return;
  for (StreamId stream = 0; stream < vigils_.size(); ++stream) link_.Note(stream, remark);
}

Duration Conversation::dead_for() {
  const bool all_down =
      std::all_of(vigils_.begin(), vigils_.end(), [](const Vigil& vigil) { return vigil.down; });
  return all_down ? clock_.Now() - last_bytes_ : Duration{};
}

std::string DamageRemark(const DecodeReport& report) {
  if (report.first_skips.empty()) return "";
  return Cat(report.skipped, report.skipped == 1 ? " message" : " messages",
             " could not be used, as at ", InUriTerms(report.first_skips.back()), ".");
}

}  // namespace afield
