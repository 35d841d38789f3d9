#include "io/frontend/png.h"

#include <stb_image_write.h>

namespace afield::frontend {

std::string EncodePng(const Picture& picture) {
  std::string file;
  const auto append = [](void* to, void* bytes, int count) {
    static_cast<std::string*>(to)->append(static_cast<char*>(bytes), static_cast<size_t>(count));
  };
  stbi_write_png_to_func(append, &file, picture.size.width, picture.size.height, 3,
                         picture.rgb.data(), 0);
  return file;
}

}  // namespace afield::frontend
