#include "io/import/recording.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/base/input_file.h"
#include "io/base/text_encoding.h"

namespace afield {
namespace {

constexpr uint64_t kBlockSize = 32 << 10;

class FileRecording final : public Recording {
 public:
  FileRecording(std::shared_ptr<const InputFile> file, Encoding encoding,
                std::unique_ptr<Decoder> decoder)
      : file_(std::move(file)), encoding_(encoding), decoder_(std::move(decoder)) {}

  absl::StatusOr<bool> Read(Readings& out) override {
    if (offset_ == file_->size()) {
      AFIELD_RETURN_IF_ERROR(decoder_->Finish(out));
      return false;
    }
    block_.resize(std::min(kBlockSize, file_->size() - offset_));
    AFIELD_ASSIGN_OR_RETURN(const size_t count, file_->Read(offset_, block_));
    if (count < block_.size()) {
      return absl::DataLossError(
          Cat(file_->path(), ": it was cut short while it was being read. Import a copy."));
    }
    offset_ += count;
    if (!text_) text_.emplace(encoding_ == Encoding::kText ? std::string_view(block_) : "");
    AFIELD_RETURN_IF_ERROR(decoder_->Feed(text_->Convert(block_), out));
    return true;
  }

  const DecodeReport& report() override { return decoder_->report(); }

 private:
  std::shared_ptr<const InputFile> file_;
  Encoding encoding_;
  std::unique_ptr<Decoder> decoder_;
  std::optional<Utf8Stream> text_;
  uint64_t offset_ = 0;
  std::string block_;
};

}  // namespace

absl::StatusOr<InputPart> DecodedFile(const std::string& path, Encoding encoding,
                                      DecoderFactory make_decoder) {
  AFIELD_ASSIGN_OR_RETURN(InputFile opened, InputFile::Open(path));
  auto file = std::make_shared<const InputFile>(std::move(opened));
  return InputPart{path, [file, encoding, make = std::move(make_decoder)] {
                     return std::make_unique<FileRecording>(file, encoding, make());
                   }};
}

}  // namespace afield
