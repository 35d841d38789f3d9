#include "io/net/message_codec.h"

#include <bit>
#include <cmath>

#include "afield/random.h"
#include "io/net/packet_codec.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

SteppedTick MixedTick() {
  SteppedTick tick{12, 0xfeedfacecafebeef};
  const auto add = [&tick](std::optional<Time> device_time, Payload payload) {
    const size_t place = tick.samples.size();
    tick.samples.push_back({static_cast<StreamId>(place),
                            {100'000'000 + static_cast<int64_t>(place)},
                            device_time,
                            std::move(payload),
                            500 + place});
  };
  add({}, StreamDeclaration{"wand", {3, "gun"}, DeviceClock::kFree, true, Value::Object{{"a", 1}}});
  add(Time{-5}, PoseSample{{-0.0, 0.5, 1.75}, Quat{}});
  add(Time{1LL << 62}, PoseSample{{1, 2, 3}, Quat{}, 0.25});
  add(Time{}, PoseSample{{0.1, 1e300, 3}, Quat{}});
  add(Time{}, PoseSample{{1, 2, 3}, Quat{}, -1});
  add(Time{}, PoseSample{{1, 2, 3}});
  add({}, PoseSample{{1, 2, 3}, Quat{}});
  add(Time{7}, ButtonEdge{1, true, Time{5}});
  add(Time{8}, PoseSample{{4, 5, 6}, Quat{}, 0});
  add({}, EndOfRun{});
  return tick;
}

TEST(MatchCodec, ATickReadsBackBitForBit) {
  MatchCodec codec;
  const SteppedTick tick = MixedTick();
  const auto read = std::get<SteppedTick>(codec.Decode(codec.Encode(tick)).value());
  EXPECT_TRUE(read == tick);
  EXPECT_TRUE(std::signbit(std::get<PoseSample>(read.samples[1].payload).position_m.x));
}

TEST(MatchCodec, KeepsTheBitsOfANaN) {
  constexpr uint64_t kNaN = 0x7ff0000000000001;
  MatchCodec codec;
  const SteppedTick tick{
      0, 0, {{0, {}, Time{}, PoseSample{{std::bit_cast<double>(kNaN)}, Quat{}}}}};
  const auto read = std::get<SteppedTick>(codec.Decode(codec.Encode(tick)).value());
  EXPECT_EQ(std::bit_cast<uint64_t>(std::get<PoseSample>(read.samples[0].payload).position_m.x),
            kNaN);
}

TEST(MatchCodec, ATrackersPoseTakes48Bytes) {
  MatchCodec codec;
  const auto size_with = [&codec](size_t poses) {
    const Sample pose{0, {}, Time{}, PoseSample{{1, 2, 3}, Quat{}}};
    return codec.Encode(SteppedTick{1, 1, std::vector(poses, pose)}).size();
  };
  EXPECT_EQ(size_with(33) - size_with(1), 32 * 48);
}

// The sanitizers are the other judge of this.
TEST(MatchCodec, DamagedBytesAreRefusedOrDecodeToNoMoreThanTheyHold) {
  MatchCodec codec;
  PacketCodec packets;
  const std::string tick(codec.Encode(MixedTick()));
  const std::string packet(packets.Encode(
      {.received_beyond = "ab", .segments = {{4, "four"}, {2, "two"}}, .farewell = "bye"}));
  Random random(1, "damage");
  const auto damaged = [&random](std::string bytes) {
    const auto below = [&random](size_t limit) {
      return static_cast<size_t>(random.Uniform() * static_cast<double>(limit));
    };
    for (int i = 0; i < 2; ++i) bytes[below(bytes.size())] = static_cast<char>(below(256));
    return below(8) == 0 ? bytes.substr(0, below(bytes.size())) : bytes;
  };
  int refused = 0;
  for (int i = 0; i < 20'000; ++i) {
    const std::optional<MatchMessage> message = codec.Decode(damaged(tick));
    if (const auto* read = message ? std::get_if<SteppedTick>(&*message) : nullptr) {
      ASSERT_LE(read->samples.size(), tick.size() / 12);
    }
    const WirePacket* read = packets.Decode(damaged(packet));
    if (read != nullptr) {
      ASSERT_LE(read->segments.size(), 7);
    }
    refused += (message ? 0 : 1) + (read == nullptr ? 1 : 0);
  }
  EXPECT_GT(refused, 10'000);
}

TEST(MatchCodec, AParcelThatClaimsTooMuchIsNotUnpacked) {
  // A zstd frame's magic number, and a header that gives a size of 1 TB.
  const std::string frame("\x28\xb5\x2f\xfd\xe0\0\0\0\0\0\x01\0\0", 13);
  EXPECT_FALSE(UnpackParcel({.packed = frame}));
  EXPECT_EQ(UnpackParcel(PackEvidence(3, "state")), "state");
}

}  // namespace
}  // namespace afield
