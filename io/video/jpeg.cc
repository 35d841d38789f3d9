#include "io/video/jpeg.h"

#include <turbojpeg.h>

#include <memory>

namespace afield {
namespace {

constexpr int kJpegQuality = 80;

using JpegCodec = std::unique_ptr<void, int (*)(tjhandle)>;

}  // namespace

std::vector<uint8_t> EncodeJpeg(const Picture& picture) {
  const JpegCodec codec(tjInitCompress(), tjDestroy);
  if (!codec || picture.rgb.empty()) return {};
  unsigned char* bytes = nullptr;
  unsigned long count = 0;
  const bool made =
      tjCompress2(codec.get(), picture.rgb.data(), picture.size.width, 0, picture.size.height,
                  TJPF_RGB, &bytes, &count, TJSAMP_420, kJpegQuality, 0) == 0;
  const std::unique_ptr<unsigned char, void (*)(unsigned char*)> owner(bytes, tjFree);
  return made ? std::vector<uint8_t>(bytes, bytes + count) : std::vector<uint8_t>();
}

std::optional<Picture> DecodeJpeg(std::span<const uint8_t> bytes) {
  const JpegCodec codec(tjInitDecompress(), tjDestroy);
  Picture picture;
  auto& [width, height] = picture.size;
  int subsampling = 0;
  int colours = 0;
  if (!codec || bytes.empty() ||
      tjDecompressHeader3(codec.get(), bytes.data(), bytes.size(), &width, &height, &subsampling,
                          &colours) != 0 ||
      width < 1 || width > kMaxFrameSidePx || height < 1 || height > kMaxFrameSidePx) {
    return std::nullopt;
  }
  picture.rgb.resize(3 * picture.size.pixels());
  // A progressive picture of thousands of scans would take minutes.
  if (tjDecompress2(codec.get(), bytes.data(), bytes.size(), picture.rgb.data(), width, 0, height,
                    TJPF_RGB, TJFLAG_LIMITSCANS | TJFLAG_STOPONWARNING) != 0) {
    return std::nullopt;
  }
  return picture;
}

}  // namespace afield
