#include "afield/event.h"

#include "afield/game.h"
#include "afield/text.h"

namespace afield {

Event& Event::Add(std::string_view field, EventField::Data value) {
  for (EventField& existing : fields) {
    if (existing.name == field) {
      existing.value = std::move(value);
      return *this;
    }
  }
  constexpr size_t kUsualFields = 6;
  fields.reserve(kUsualFields);
  fields.push_back({std::string(field), std::move(value)});
  return *this;
}

const std::vector<std::string>* Vocabulary::TextsOf(std::string_view event,
                                                    std::string_view field) const {
  auto found = texts.find(Cat(event, ".", field));
  if (found == texts.end()) found = texts.find(field);
  return found != texts.end() ? &found->second : nullptr;
}

}  // namespace afield
