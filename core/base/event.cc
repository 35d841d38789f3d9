#include "afield/event.h"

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

}  // namespace afield
