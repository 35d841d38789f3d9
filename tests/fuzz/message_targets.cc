// What lies inside a trace's records and a match's packets, past their CRCs and seals.
#include "io/net/handshake.h"
#include "io/net/message_codec.h"
#include "io/net/packet_codec.h"
#include "io/net/stream_windows.h"
#include "io/trace/codec/message_decoder.h"
#include "io/trace/codec/message_encoder.h"
#include "io/trace/mcap/mcap_reader.h"
#include "io/video/jpeg.h"
#include "tests/fuzz/golden_runs.h"
#include "tests/io/trace/example_trace.h"
#include "tests/support/files.h"

namespace afield {
namespace {

bool FuzzTraceMessage(std::string_view input) {
  MessageDecoder decoder;
  decoder.DecodeRoster(input);
  decoder.DecodeSample(input);
  decoder.DecodeEvent(input);
  decoder.DecodeHashBatch(input);
  decoder.DecodeCheckpoint(input);
  if (const Batch* batch = decoder.DecodeBatch(input, /*with_events=*/true)) {
    SampleUnpacker samples;
    SamplePacker packer;
    if (!samples.Start(batch->samples, {}, Time{} + kMaxTraceDuration)) return false;
    while (!samples.empty() && !packer.full()) {
      Require(packer.Add(std::get<Sample>(*samples.Next())), "what was unpacked can be packed");
    }
    PackedSamples again;
    packer.Pack(again);
    Require(samples.Start(again, {}, Time{} + kMaxTraceDuration), "what was packed unpacks");
    return true;
  }
  return decoder.DecodeHeader(input).has_value();
}

bool FuzzFrame(std::string_view input) {
  MessageDecoder decoder;
  const TraceRecord* record = decoder.DecodeFrame(input);
  if (record == nullptr) return false;
  const auto& frame = std::get<CameraFrame>(*record);
  if (frame.lens.IsSound()) frame.lens.RayAt({0.3, 0.9});
  const std::optional<Picture> picture = DecodeJpeg(frame.jpeg);
  Require(!picture || picture->rgb.size() == 3 * picture->size.pixels(), "a picture is whole");
  return picture.has_value();
}

FuzzInputs FrameSeeds() {
  const Picture grey{{16, 8}, std::vector<uint8_t>(size_t{3} * 16 * 8, 99)};
  const CameraFrame frame{.lens = Lens::Pinhole(grey.size, 1), .jpeg = EncodeJpeg(grey)};
  return {std::string(MessageEncoder().Encode(1, frame))};
}

FuzzInputs TraceMessageSeeds() {
  MessageEncoder encoder;
  FuzzInputs seeds{std::string(encoder.Encode(ExampleHeader()))};
  seeds.emplace_back(encoder.Encode(Checkpoint{1, 2, {3}, {{4, {5}}}}));
  SamplePacker packer;
  for (const Sample& sample : Only<Sample>(ExampleRun(25))) {
    if (!packer.Add(sample) || sample.sequence < 3) seeds.emplace_back(encoder.Encode(sample));
  }
  Batch batch{.events = Only<RecordedEvent>(ExampleRun(25)), .hashes = {1, {2, 3, 4}, 16}};
  packer.Pack(batch.samples);
  seeds.emplace_back(encoder.Encode(batch));
  // Nothing writes the first format's events and hashes any more.
  const McapReader old = McapReader::Open(InSourceTree("traces/formats/version-1.trace")).value();
  for (const McapReader::Topic& topic : old.topics()) {
    if (topic.channel.topic != "/events" && topic.channel.topic != "/hashes") continue;
    seeds.emplace_back(old.Read({&topic.channel.id, 1}).Next()->data);
  }
  return seeds;
}

bool FuzzNetwork(std::string_view input) {
  PacketCodec().Decode(input);
  if (SessionOfHello(input)) AnswerHello(AccessKey{}, 1, input).seal.IgnoreError();
  const std::optional<MatchMessage> message = MatchCodec().Decode(input);
  if (const auto* parcel = message ? std::get_if<ParcelMessage>(&*message) : nullptr) {
    UnpackHeader(*parcel);
    UnpackCheckpoint(*parcel);
  }
  return message.has_value();
}

// A byte of each segment is its number, and the next is its size.
bool FuzzStream(std::string_view input) {
  constexpr size_t kMostMessageBytes = 300;
  ReceiveWindow window(kMostMessageBytes);
  bool gave_one = false;
  while (input.size() > 2) {
    const auto number = static_cast<uint8_t>(input[0]);
    const std::string_view bytes = input.substr(2, static_cast<uint8_t>(input[1]));
    input.remove_prefix(2 + bytes.size());
    window.Take({number < 128 ? number : uint64_t{1} << (number % 64), bytes});
    window.ReceivedBeyond();
    for (std::string message; window.NextMessage(message).value_or(false); gave_one = true) {
      Require(message.size() <= kMostMessageBytes, "a message is within the limit");
    }
  }
  return gave_one;
}

FuzzInputs StreamSeeds() {
  using std::string_literals::operator""s;
  return {"\1\3xyz\0\6\5\0\0\0vw"s};
}

FuzzInputs NetworkSeeds() {
  MatchCodec codec;
  FuzzInputs seeds{ClientHandshake(AccessKey{}).hello()};
  seeds.emplace_back(PacketCodec().Encode({.segments = {{1, "segment"}}, .side = "side"}));
  seeds.emplace_back(codec.Encode(JoinMessage{.ticks = 1}));
  seeds.emplace_back(codec.Encode(MismatchMessage{1, 2}));
  seeds.emplace_back(codec.Encode(WelcomeMessage{1, 2}));
  seeds.emplace_back(codec.Encode(SideMessage{"side"}));
  seeds.emplace_back(codec.Encode(PackHeader(ExampleHeader())));
  seeds.emplace_back(codec.Encode(PackCheckpoint({1, 2, {3}})));
  seeds.emplace_back(codec.Encode(SamplesMessage{{}, GoldenRuns().front().samples}));
  seeds.emplace_back(codec.Encode(SteppedTick{1, 2, Only<Sample>(ExampleRun(25))}));
  return seeds;
}

}  // namespace

std::vector<FuzzTarget> MessageTargets() {
  return {{"trace_message", FuzzTraceMessage, TraceMessageSeeds},
          {"network", FuzzNetwork, NetworkSeeds},
          {"stream", FuzzStream, StreamSeeds},
          {"frame", FuzzFrame, FrameSeeds}};
}

}  // namespace afield
