// sensorlogger://: takes the app's posts to /data, and hands each to its LoggerSeat.
#include <algorithm>
#include <atomic>
#include <utility>

#include "core/base/status_macros.h"
#include "io/devices/phone/logger_seat.h"
#include "io/devices/phone/phone_driver.h"

namespace afield {
namespace {

// The app shows its user the text of a reply with this status, and of no other.
constexpr unsigned kShownInApp = 499;
constexpr const char* kNoPushYet =
    "nothing has been pushed yet. Put the phone on this machine's network, give Sensor Logger's "
    "HTTP Push the address that afield prints, and record.";

class LoggerDriver final : public PhoneDriver {
 public:
  LoggerDriver(Gate gate, std::vector<LoggerSeat> seats)
      : PhoneDriver(std::move(gate), LoggerSeat::kLargestPushBytes, kNoPushYet),
        seats_(std::move(seats)) {}

  Duration TimeToDeliver() const override {
    constexpr Duration kTimeToNotice = Milliseconds(200);
    return holds_push_ ? LoggerSeat::kLongestWaitForPush + kTimeToNotice : Duration{};
  }

 private:
  std::optional<WebReply> Screen(const WebRequest& request) override {
    if (std::optional<WebReply> refusal = gate().Screen(request)) return refusal;
    const bool posts = request.method == WebRequest::Method::kPost;
    if (!posts || request.path != "/data") {
      return WebReply{
          posts ? kShownInApp : 404,
          "Give the whole address that afield printed, with /data, to Sensor Logger's HTTP Push."};
    }
    const absl::Status admitted = gate().Admit(request.role, request.token).status();
    if (admitted.ok()) return std::nullopt;
    return WebReply{kShownInApp, std::string(admitted.message())};
  }

  WebReply Answer(const WebRequest& request) override {
    const size_t seat = gate().Admit(request.role, request.token).value();
    const absl::Status status = seats_[seat].Take(request.body, request.user_agent, Now(), link());
    NoteHeldPushes();
    if (seats_[seat].present()) NoteTaken(seat);
    if (status.ok()) return {200, "ok"};
    return {absl::IsInvalidArgument(status) ? 400U : kShownInApp, std::string(status.message())};
  }

  void Review(Time now) override {
    for (LoggerSeat& seat : seats_) seat.Review(now, link());
    NoteHeldPushes();
  }

  void NoteHeldPushes() { holds_push_ = std::ranges::any_of(seats_, &LoggerSeat::holds_push); }

  std::vector<LoggerSeat> seats_;
  std::atomic<bool> holds_push_ = false;
};

}  // namespace

MadeDriver MakeSensorLoggerDriver(DevicePlan& plan) {
  std::vector<LoggerSeat> seats;
  for (StreamId seat = 0; seat < plan.uris.size(); ++seat) {
    AFIELD_ASSIGN_OR_RETURN(LoggerSeat planned, LoggerSeat::Plan(plan, seat));
    seats.push_back(std::move(planned));
  }
  AFIELD_ASSIGN_OR_RETURN(Gate gate, Gate::Of(plan, Gate::Client::kApp));
  plan.absence = kNoPushYet;
  return std::make_unique<LoggerDriver>(std::move(gate), std::move(seats));
}

}  // namespace afield
