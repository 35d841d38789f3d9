// Conversions of single fields, to and from FlatBuffers.
#pragma once

#include <cstddef>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "afield/math.h"
#include "common_generated.h"
#include "flatbuffers/flatbuffers.h"

namespace afield {

using Builder = flatbuffers::FlatBufferBuilder;
template <typename T>
using Offset = flatbuffers::Offset<T>;

inline trace::Vec3 ToField(const Vec3& v) { return {v.x, v.y, v.z}; }
inline trace::Quat ToField(const Quat& q) { return {q.x, q.y, q.z, q.w}; }

// A missing struct reads as the default.
inline Vec3 FromField(const trace::Vec3* v) {
  return v == nullptr ? Vec3{} : Vec3{v->x(), v->y(), v->z()};
}
inline Quat FromField(const trace::Quat* q) {
  return q == nullptr ? Quat{} : Quat{q->x(), q->y(), q->z(), q->w()};
}
template <typename Struct>
auto FromOptionalField(const Struct* field) {
  return field == nullptr ? std::nullopt : std::optional(FromField(field));
}

inline std::string_view FromField(const flatbuffers::String* text) {
  return text == nullptr ? std::string_view() : std::string_view(text->c_str(), text->size());
}

template <typename T>
size_t SizeOfField(const flatbuffers::Vector<T>* items) {
  return items == nullptr ? 0 : items->size();
}

// By bytes, because the verifier lets a vector of 8-byte items be aligned to 4.
template <typename Stored, typename T>
void CopyField(const flatbuffers::Vector<Stored>* items, std::vector<T>& out) {
  static_assert(sizeof(T) == sizeof(std::remove_pointer_t<Stored>));
  static_assert(std::is_trivially_copyable_v<T>);
  out.resize(SizeOfField(items));
  if (!out.empty())
    std::memcpy(static_cast<void*>(out.data()), items->Data(), out.size() * sizeof(T));
}

// The fields of a message may all point to one long text. Reading text through this keeps what is
// copied out of a message within the message's size.
class TextBudget {
 public:
  explicit TextBudget(size_t bytes) : left_(bytes) {}

  std::string_view Take(const flatbuffers::String* field) {
    const std::string_view text = FromField(field);
    ok_ = ok_ && text.size() <= left_;
    if (!ok_) return {};
    left_ -= text.size();
    return text;
  }
  bool ok() const { return ok_; }

 private:
  size_t left_;
  bool ok_ = true;
};

}  // namespace afield
