#include "harness/match/served_match.h"

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "core/tracking/rig.h"
#include "harness/match/swap_barrier.h"
#include "io/devices/device_uri.h"

namespace afield {
namespace {

// Long enough to mend a few losses. A client that has hung is not worth more.
constexpr Duration kLinger = Seconds(3);

void DeliverTheEnd(MatchServer& server, Transport& transport, RunClock& clock) {
  const Time deadline = clock.Now() + kLinger;
  clock.AllowUntil(Time{} + kMaxTraceDuration);
  while (!server.delivered() && clock.Now() < deadline) {
    transport.Wait(Milliseconds(5));
    server.Update();
  }
}

}  // namespace

absl::StatusOr<ServedMatch> ServedMatch::Listen(const std::string& address, const MatchFlags& flags,
                                                const Warn& warn) {
  AFIELD_ASSIGN_OR_RETURN(const ServerAddress wanted, ServerAddress::Resolve(address));
  AFIELD_ASSIGN_OR_RETURN(const AccessKey key, AccessKey::Load(flags.key_file, warn));
  AFIELD_ASSIGN_OR_RETURN(auto transport, EnetTransport::Serve(wanted, key));
  return ServedMatch(std::move(transport), {{.key = key}, flags.evidence_folder});
}

absl::StatusOr<Value> ServedMatch::Play(Station& station, PreparedRun& prepared,
                                        std::set<int> local_players) {
  options_.server.local_players = std::move(local_players);
  options_.server.tell = [&station](std::string_view news) { station.Say(news); };
  MatchHost host(prepared.run, *prepared.game, *transport_, station.clock(), options_);
  const std::string address = transport_->address().ToString();
  station.Say(Cat("Serving on ", address, options_.server.key.present() ? ", with a key." : "."));
  SwapBarrier barrier(host.server(), station.clock(), options_.server.tell);
  AFIELD_RETURN_IF_ERROR(station.Play(prepared.run, {&host, &barrier}));
  DeliverTheEnd(host.server(), *transport_, station.clock());

  const MatchServerCounts& counts = host.server().counts();
  return Value(Value::Object{{"address", address},
                             {"joins", counts.admitted},
                             {"refusals", counts.refused},
                             {"ignored_packets", counts.datagrams_ignored},
                             {"dropped_samples", counts.samples_shed},
                             {"mismatches", counts.mismatches}});
}

std::set<int> LocalPlayers(const LiveOptions& options, const Run& run, bool someone_here) {
  std::set<int> players;
  if (someone_here) players.insert(1);
  for (const std::string& argument : options.devices) {
    const Role role = DeviceUri::Parse(argument).value_or(DeviceUri{}).role.value_or(Role{});
    if (role.part != "scan") players.insert(role.player);
  }
  if (players.empty()) return players;
  const Rig rig = ReadRigIfSound(run.setup().rig, run.simulation().vocabulary()).value_or(Rig{});
  const auto add = [&](const std::string& key) {
    const StreamRig stream = rig.ForStream(key);
    if (stream.role && stream.role_names_player) players.insert(stream.role->player);
  };
  for (const Value::Member& pattern : rig.stream_patterns) add(pattern.key);
  for (const auto& [name, entry] : rig.streams) add(name);
  return players;
}

}  // namespace afield
