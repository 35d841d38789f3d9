// One seat's end of Sensor Logger's HTTP push, with no socket in it.
//
// A push holds the rows that the app's export would have in a file for each sensor. So each sensor
// is read as that file, by the importer's profile and table decoder, and means what it does there.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "io/devices/phone/phone_streams.h"
#include "io/formats/decoder.h"
#include "io/net/token_bucket.h"

namespace afield {

class LoggerSeat {
 public:
  static constexpr size_t kLargestPushBytes = 4 << 20;
  static constexpr Duration kLongestWaitForPush = Milliseconds(500);

  static absl::StatusOr<LoggerSeat> Plan(DevicePlan& plan, StreamId seat);

  // A push that the gate has admitted. `now` is the machine's time. An error is for the app to
  // show. It means that nothing was taken or, if it is FailedPrecondition, that a part was not.
  absl::Status Take(std::string_view body, std::string_view user_agent, Time now, DeviceLink& link);
  bool present() const { return heard_.has_value(); }
  // Whether a push that was taken still waits for the one that it overtook.
  bool holds_push() const { return recording_.early.has_value(); }
  // Gives up on a push that has been overtaken, and takes the streams down once they have stopped.
  void Review(Time now, DeviceLink& link);

 private:
  struct Row {
    Time time;
    const Value::Object* values = nullptr;
  };
  using Rows = std::map<std::string, std::vector<Row>>;  // By the name of the sensor's file.
  struct Table {
    std::string header;
    std::unique_ptr<Decoder> decoder;
  };
  // A push that has come before the one that it follows.
  struct Early {
    Value push;
    double number = 0;
    Time due;  // When it stops waiting.
  };
  struct Recording {
    std::string device{};
    std::string session{};
    std::string platform{};  // As the parameter spells it. Empty until it is known.
    std::set<std::string> files{};
    std::map<std::string, Table> tables{};
    std::set<double> messages{};           // The numbers of the last few.
    std::map<std::string, Time> newest{};  // That was played, by file.
    std::optional<Early> early{};
  };

  explicit LoggerSeat(PhoneStreams streams) : streams_(std::move(streams)) {}

  // They point into the push.
  Rows RowsOf(const Value& push) const;
  absl::Status DeliverEarly(DeviceLink& link);
  absl::Status Deliver(const Rows& rows, DeviceLink& link);
  // Each has its row's time.
  Readings Decode(const std::string& file, const ProfileTable& table, std::span<const Row> rows);

  PhoneStreams streams_;
  std::string given_platform_;
  bool wants_location_ = false;
  TokenBucket pushes_{100, 1000};
  TokenBucket rows_{10'000, 100'000};
  std::optional<Time> heard_;  // While it is up.
  Duration usual_gap_;
  Recording recording_;
};

}  // namespace afield
