#include "sim/scenarios/source_kinds.h"

#include <array>

#include "games/shooter/fighter_bot.h"
#include "games/story/visitor_bot.h"
#include "sim/bots/bot_source.h"
#include "sim/bots/keyframes.h"
#include "sim/bots/walker.h"
#include "sim/rooms/scanner.h"

namespace afield {
namespace {

struct SourceKind {
  std::string_view name;
  std::unique_ptr<Source> (*make)(const ValueReader& in, const SourceContext& context);
};

constexpr std::array kSourceKinds = {
    SourceKind{"walker",
               [](const ValueReader& in, const SourceContext& context) {
                 return MakeWalker(ReadWalkerOptions(in), context.seed);
               }},
    SourceKind{"keyframes",
               [](const ValueReader& in, const SourceContext&) { return MakeKeyframes(in); }},
    SourceKind{"fighter",
               [](const ValueReader& in, const SourceContext& context) {
                 return AsSource(MakeFighterBot(ReadFighterOptions(in), context.seed));
               }},
    SourceKind{"visitor",
               [](const ValueReader& in, const SourceContext& context) {
                 return AsSource(MakeVisitorBot(in, context.seed));
               }},
    SourceKind{"scanner",
               [](const ValueReader& in, const SourceContext& context) {
                 return MakeScanner(in, context.seed);
               }},
    SourceKind{"gun_bot",
               [](const ValueReader& in, const SourceContext& context) {
                 const auto player = static_cast<int>(in["player"].IntegerOr(1, {1, kMaxPlayers}));
                 return MakeGunSource(context.game, player, context.seed);
               }},
};

}  // namespace

std::unique_ptr<Source> MakeScenarioSource(const ValueReader& in, const SourceContext& context) {
  std::vector<std::string> names;
  names.reserve(kSourceKinds.size());
  for (const SourceKind& kind : kSourceKinds) names.emplace_back(kind.name);
  const ValueReader kind = in["kind"];
  const size_t index = kind.Choice(names);
  if (kind.Peek() == Value(names[index])) return kSourceKinds[index].make(in, context);
  in.Unchecked();
  return nullptr;
}

}  // namespace afield
