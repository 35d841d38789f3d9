#include "io/frontend/draw/sheet.h"

#include <stb_easy_font.h>

#include <string>

#include "afield/figure.h"

namespace afield::frontend {
namespace {

// The font has only these, and reads beyond its table for any other.
std::string Printable(std::string_view text) {
  constexpr size_t kLongest = 300;
  std::string printable;
  for (const char letter : text.substr(0, kLongest)) {
    const auto code = static_cast<unsigned char>(letter);
    const bool continues_utf8 = (code & 0xC0) == 0x80;
    if (!continues_utf8) printable += code < ' ' ? ' ' : code > '~' ? '?' : letter;
  }
  return printable;
}

}  // namespace

void Sheet::Fill(int left, int top, int width, int height, const Colour& colour) {
  const auto at = [this, bytes = BytesOf(colour)](int x, int y) {
    return FlatVertex{{static_cast<float>(x) / static_cast<float>(size_.width),
                       static_cast<float>(y) / static_cast<float>(size_.height)},
                      {},
                      bytes};
  };
  const int right = left + width;
  const int bottom = top + height;
  AppendQuad({at(left, top), at(left, bottom), at(right, bottom), at(right, top)}, triangles_);
}

int Sheet::Write(int left, int top, int dot, std::string_view text, const Colour& colour) {
  struct Corner {
    float x, y, z;
    uint32_t colour;
  };
  constexpr size_t kMostStrokesOfALetter = 16;
  std::string letters = Printable(text);
  std::vector<std::array<Corner, 4>> strokes(letters.size() * kMostStrokesOfALetter);
  const int count = stb_easy_font_print(0, 0, letters.data(), nullptr, strokes.data(),
                                        static_cast<int>(strokes.size() * sizeof(strokes[0])));
  strokes.resize(static_cast<size_t>(count));
  const auto pixels = [dot](float dots) { return static_cast<int>(dots) * dot; };
  for (const std::array<Corner, 4>& stroke : strokes) {
    Fill(left + pixels(stroke[0].x), top + pixels(stroke[0].y), pixels(stroke[2].x - stroke[0].x),
         pixels(stroke[2].y - stroke[0].y), colour);
  }
  return WidthOf(text, dot);
}

int Sheet::WidthOf(std::string_view text, int dot) {
  return stb_easy_font_width(Printable(text).data()) * dot;
}

}  // namespace afield::frontend
