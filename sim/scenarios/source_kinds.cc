#include "sim/scenarios/source_kinds.h"

#include <vector>

#include "sim/bots/bot_source.h"
#include "sim/bots/keyframes.h"
#include "sim/bots/walker.h"
#include "sim/rooms/scanner.h"

namespace afield {
namespace {

std::vector<SourceKind> CommonSourceKinds() {
  return {
      SourceKind{"walker",
                 [](const ValueReader& in, const SourceContext& context) {
                   return MakeWalker(ReadWalkerOptions(in), context.seed);
                 }},
      SourceKind{"keyframes",
                 [](const ValueReader& in, const SourceContext&) { return MakeKeyframes(in); }},
      SourceKind{"scanner",
                 [](const ValueReader& in, const SourceContext& context) {
                   return MakeScanner(in, context.seed);
                 }},
      SourceKind{
          "gun_bot",
          [](const ValueReader& in, const SourceContext& context) {
            const auto player = static_cast<int>(in["player"].IntegerOr(1, {1, kMaxPlayers}));
            return MakeGunSource(context.game, player, context.seed);
          }},
  };
}

}  // namespace

std::unique_ptr<Source> MakeScenarioSource(const ValueReader& in, const SourceContext& context,
                                           std::span<const SourceKind> own) {
  std::vector<SourceKind> kinds = CommonSourceKinds();
  kinds.insert(kinds.begin(), own.begin(), own.end());
  std::vector<std::string> names;
  names.reserve(kinds.size());
  for (const SourceKind& kind : kinds) names.emplace_back(kind.name);
  const ValueReader kind = in["kind"];
  const size_t index = kind.Choice(names);
  if (kind.Peek() == Value(names[index])) return kinds[index].make(in, context);
  in.Unchecked();
  return nullptr;
}

}  // namespace afield
