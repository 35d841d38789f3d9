#include "core/base/state_visitors.h"

#include <array>
#include <charconv>
#include <cmath>
#include <cstring>

#include "afield/text.h"
#include "core/base/words.h"

namespace afield {
namespace {

class StateReader final : public StateVisitor {
 public:
  explicit StateReader(std::span<const uint64_t> words)
      : StateVisitor(Purpose::kRestore), rest_(words) {}

  bool consumed_exactly() const { return !refused() && rest_.empty(); }

 private:
  void OnWord(Kind kind, uint64_t& word) override {
    // Every element takes a word or more, so no count is larger than what is left.
    if (rest_.empty() || (kind == Kind::kCount && rest_.front() >= rest_.size())) Refuse();
    word = refused() ? 0 : rest_.front();
    if (!refused()) rest_ = rest_.subspan(1);
  }

  void OnText(std::string& text) override {
    uint64_t size = 0;
    OnWord(Kind::kUnsigned, size);
    if (size > rest_.size_bytes()) Refuse();
    text.assign(refused() ? 0 : static_cast<size_t>(size), '\0');
    if (text.empty()) return;
    std::memcpy(text.data(), rest_.data(), text.size());
    rest_ = rest_.subspan((text.size() + 7) / 8);
  }

  std::span<const uint64_t> rest_;
};

class StateDescriber final : public StateVisitor {
 public:
  StateDescriber(std::vector<StateField>& fields, std::string_view prefix)
      : StateVisitor(Purpose::kDescribe), fields_(fields), prefix_(prefix) {}

 private:
  void Enter(std::string_view name) override {
    if (!Descend()) return;
    if (!path_.empty()) path_ += '.';
    path_ += name;
  }
  void EnterItem(size_t index) override {
    if (Descend()) absl::StrAppend(&path_, "[", index, "]");
  }
  void Leave() override {
    path_.resize(lengths_.back());
    lengths_.pop_back();
  }

  void OnWord(Kind kind, uint64_t& word) override {
    if (kind == Kind::kCount) Enter("size");
    if (path_.starts_with(prefix_))
      fields_.push_back({path_, AsText(kind, word), AsData(kind, word)});
    if (kind == Kind::kCount) Leave();
  }
  void OnText(std::string& text) override {
    if (path_.starts_with(prefix_)) fields_.push_back({path_, Cat("\"", text, "\""), text});
  }

  // Whether anything below here can have the prefix. Other paths are not worth spelling out.
  bool Descend() {
    lengths_.push_back(path_.size());
    return path_.starts_with(prefix_) || prefix_.starts_with(path_);
  }

  static Value AsData(Kind kind, uint64_t word) {
    if (kind == Kind::kBool) return word != 0;
    double number = kind == Kind::kReal ? std::bit_cast<double>(word) : static_cast<double>(word);
    if (kind == Kind::kSigned) number = static_cast<double>(static_cast<int64_t>(word));
    const bool fits = kind == Kind::kReal ? std::isfinite(number) : std::abs(number) < 0x1p53;
    return fits ? Value(number) : Value(AsText(kind, word));
  }

  static std::string AsText(Kind kind, uint64_t word) {
    if (kind == Kind::kBool) return word != 0 ? "true" : "false";
    if (kind == Kind::kSigned) return Cat(static_cast<int64_t>(word));
    if (kind != Kind::kReal) return Cat(word);
    // The shortest text that reads back exactly, so that a difference of one bit shows.
    std::array<char, 32> digits{};
    char* const begin = digits.data();
    return {begin, std::to_chars(begin, begin + digits.size(), std::bit_cast<double>(word)).ptr};
  }

  std::vector<StateField>& fields_;
  std::string_view prefix_;
  std::string path_;
  std::vector<size_t> lengths_;
};

class LayoutRecorder final : public StateVisitor {
 public:
  LayoutRecorder() : StateVisitor(Purpose::kLayout) {}

  uint64_t fingerprint() const { return HashWords(layout_); }

 private:
  // Ends the probing of a type that contains itself.
  static constexpr int kMaxDepth = 20;

  void Enter(std::string_view name) override {
    ++depth_;
    AppendText(name, layout_);
  }
  void EnterItem(size_t /*index*/) override { Enter("[]"); }
  void Leave() override {
    --depth_;
    AppendText("end", layout_);
  }
  void OnWord(Kind kind, uint64_t& /*word*/) override {
    layout_.push_back(static_cast<uint64_t>(kind));
  }
  void OnText(std::string& /*text*/) override { AppendText("text", layout_); }
  bool Probing() const override { return depth_ < kMaxDepth; }

  std::vector<uint64_t> layout_;
  int depth_ = 0;
};

}  // namespace

std::vector<uint64_t> SaveState(const StateList& list) {
  std::vector<uint64_t> words;
  StateWriter writer(StateWriter::Scope::kAll, words);
  list(writer);
  return words;
}

bool RestoreState(std::span<const uint64_t> words, const StateList& list) {
  StateReader reader(words);
  list(reader);
  return reader.consumed_exactly();
}

std::vector<StateField> DescribeState(const StateList& list, std::string_view prefix) {
  std::vector<StateField> fields;
  StateDescriber describer(fields, prefix);
  list(describer);
  return fields;
}

uint64_t LayoutFingerprint(const StateList& list) {
  LayoutRecorder recorder;
  list(recorder);
  return recorder.fingerprint();
}

}  // namespace afield
