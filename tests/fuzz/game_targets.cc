// What a trace or a server puts into a game, and the ticks that follow.
#include <algorithm>
#include <bit>
#include <map>

#include "core/base/words.h"
#include "io/trace/codec/message_decoder.h"
#include "io/trace/codec/message_encoder.h"
#include "tests/fuzz/edits.h"
#include "tests/fuzz/golden_runs.h"
#include "tests/io/trace/example_trace.h"

namespace afield {
namespace {

// A level, a game's content (stories and rules among it) or a rig.
FuzzTarget SetupTarget(std::string name, Value RunSetup::*part) {
  const auto play = [part](std::string_view input) {
    FuzzChoices choices(input);
    const GoldenRun& run = GoldenRuns()[choices.Below(GoldenRuns().size())];
    RunSetup setup = run.header.setup;
    setup.*part = Edited(setup.*part, choices);
    const std::unique_ptr<Simulation> simulation = SimulationOf(setup);
    if (simulation) PlayBriefly(*simulation, run.samples);
    return simulation != nullptr;
  };
  return {std::move(name), play, GoldenRunSeeds};
}

// A sample of any contents, such as a scan's patch or a visitor's words, on a game's own streams
// and on a scanner's. The last byte chooses the game.
bool FuzzSample(std::string_view input) {
  MessageDecoder decoder;
  const TraceRecord* record = decoder.DecodeSample(input);
  if (record == nullptr || !std::get<Sample>(*record).is_data()) return false;
  const auto& strange = std::get<Sample>(*record);
  const GoldenRun& run = GoldenRuns()[static_cast<uint8_t>(input.back()) % GoldenRuns().size()];
  std::vector<Sample> samples = run.samples;
  if (samples.empty()) return false;
  const auto scanner = static_cast<StreamId>(
      std::count_if(samples.begin(), samples.end(), [](const Sample& s) { return !s.is_data(); }));
  for (size_t i = samples.size() / 2; i < samples.size(); i += 3) {
    if (!samples[i].is_data()) continue;
    samples[i].payload = strange.payload;
    samples[i].device_time = strange.device_time;
  }
  const Time last = samples.back().arrival;
  samples.push_back({scanner, last, {}, StreamDeclaration{"scanner", Role::Parse("scan").value()}});
  samples.push_back({scanner, last, strange.device_time, strange.payload});
  PlayBriefly(*SimulationOf(run.header.setup), samples);
  return true;
}

FuzzInputs SampleSeeds() {
  std::vector<Sample> samples = Only<Sample>(ExampleRun(25));
  samples.push_back({.payload = ScanPatch{"floor", {{0, 0, 0}, {3, 0, 0}, {0, 3, 0}}, {0, 1, 2}}});
  samples.push_back({.payload = Command{"say", Value::Object{{"text", "Hello, where is it?"}}}});
  samples.push_back({.payload = Command{"recentre"}});
  // One of each kind, and each command. The fuzzer will try them on the other games.
  std::map<std::pair<size_t, std::string>, std::string> kinds;
  for (const Sample& sample : samples) {
    const auto* command = std::get_if<Command>(&sample.payload);
    kinds[{sample.payload.index(), command != nullptr ? command->name : ""}] =
        MessageEncoder().Encode(sample);
  }
  FuzzInputs seeds;
  for (const auto& [kind, bytes] : kinds) seeds.push_back(bytes + static_cast<char>(seeds.size()));
  return seeds;
}

// The places in a checkpoint of each field, such as "world.players[].number". Choosing the field
// first keeps long histories of poses from taking every edit.
std::vector<std::vector<size_t>> WordsOfEachField(const Simulation& restored) {
  std::map<std::string, std::vector<size_t>> words;
  size_t at = 1;  // After the chain of hashes.
  for (StateField& field : restored.Describe()) {
    std::erase_if(field.path, [](char c) { return c >= '0' && c <= '9'; });
    words[field.path].push_back(at++);
    if (field.value.starts_with('"')) at += (field.value.size() - 2 + 7) / 8;
  }
  std::vector<std::vector<size_t>> fields;
  fields.reserve(words.size());
  for (auto& [path, places] : words) fields.push_back(std::move(places));
  return fields;
}

// Anyone can give a changed checkpoint a true hash.
bool FuzzCheckpoint(std::string_view input) {
  FuzzChoices choices(input);
  const GoldenRun& run = GoldenRuns()[choices.Below(GoldenRuns().size())];
  if (!run.checkpoint) return false;
  const std::unique_ptr<Simulation> simulation = SimulationOf(run.header.setup);
  static std::map<const GoldenRun*, std::vector<std::vector<size_t>>> fields_of;
  auto& fields = fields_of[&run];
  if (fields.empty()) {
    Require(simulation->Restore(*run.checkpoint).ok(), "a true checkpoint is restored");
    fields = WordsOfEachField(*simulation);
  }
  Checkpoint checkpoint = *run.checkpoint;
  for (int edit = 0; edit < 8 && !choices.empty(); ++edit) {
    const std::vector<size_t>& places = fields[choices.Below(fields.size())];
    uint64_t& word = checkpoint.state.at(places[choices.Below(places.size())]);
    const double number = choices.AwkwardNumber();
    word = choices.Below(2) == 0 ? std::bit_cast<uint64_t>(number)
                                 : static_cast<uint64_t>(SaturatingCast(number));
  }
  checkpoint.hash = HashWords(checkpoint.state);
  if (!simulation->Restore(checkpoint).ok()) return false;
  PlayBriefly(*simulation, run.samples_after_checkpoint);
  return true;
}

}  // namespace

std::vector<FuzzTarget> GameTargets() {
  return {SetupTarget("level", &RunSetup::level),
          SetupTarget("content", &RunSetup::content),
          SetupTarget("rig", &RunSetup::rig),
          {"sample", FuzzSample, SampleSeeds},
          {"checkpoint", FuzzCheckpoint, GoldenRunSeeds}};
}

}  // namespace afield
