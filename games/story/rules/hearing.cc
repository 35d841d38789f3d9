#include "hearing.h"

#include <algorithm>

#include "afield/utf8.h"
#include "words.h"

namespace afield::story {
namespace {

constexpr size_t kLongestUtterance = 1000;
constexpr size_t kLongestEcho = 120;

bool IsPhrase(const Phrase& phrase, const std::string& words) {
  const auto any_heard = [&words](const std::vector<std::string>& alternatives) {
    return std::any_of(alternatives.begin(), alternatives.end(), [&words](const std::string& one) {
      return words.find(one) != std::string::npos;
    });
  };
  return std::all_of(phrase.words.begin(), phrase.words.end(), any_heard) &&
         !any_heard(phrase.unless);
}

void Obey(const Play& play, const Phrase& phrase, EntityId player) {
  play.Change(phrase.changes, player);
  for (size_t i = 0; i < play.state.actors.size(); ++i) {
    if (phrase.actor.value_or(i) != i) continue;
    Actor& actor = play.state.actors[i];
    if (!phrase.reply.empty()) play.Say(actor, phrase.reply, player);
    if (!phrase.tells) continue;
    const auto [prop, place] = *phrase.tells;
    // They believe it, true or not, unless they are holding the thing.
    if (actor.beliefs[prop].Is(Whereabouts::Kind::kActor, i)) continue;
    actor.beliefs[prop] = {Whereabouts::Kind::kPlace, place,
                           play.script.places[place].pose.position_m};
  }
}

void Hear(const Play& play, const Player& player, std::string_view text) {
  const std::string words = PlainWords(text);
  const std::string_view echo = ClipUtf8(text, kLongestEcho);
  play.state.heard[player.number] = {std::string(echo), play.world.now() + TimeToRead(echo)};
  for (const Phrase& phrase : play.script.phrases) {
    if (play.state.ending) break;
    if (!IsPhrase(phrase, words) || !play.state.truth().Holds(phrase.needs)) continue;
    const EntityId listener = phrase.actor ? play.state.actors[*phrase.actor].entity : EntityId{};
    play.world.Raise(
        Event("heard", player.entity, listener).With("text", text).With("phrase", phrase.name));
    return Obey(play, phrase, player.entity);
  }
  play.world.Raise(Event("not_understood", player.entity).With("text", text));
}

}  // namespace

void HearVisitors(const Play& play) {
  for (const Sample& sample : play.world.samples()) {
    const auto* command = std::get_if<Command>(&sample.payload);
    if (command == nullptr || command->name != "say") continue;
    const Value* text = command->arguments.Find("text");
    const std::string* said = (text != nullptr ? *text : command->arguments).text();
    const Role* role = play.world.RoleOf(sample.stream);
    if (role == nullptr) continue;
    Hear(play, {role->player, play.world.EntityOf(role->player)},
         said != nullptr ? ClipUtf8(*said, kLongestUtterance) : "");
  }
}

}  // namespace afield::story
