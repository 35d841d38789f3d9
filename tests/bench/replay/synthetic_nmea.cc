#include "tests/bench/replay/synthetic_nmea.h"

#include <cmath>
#include <fstream>
#include <numbers>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace afield {
namespace {

std::string WithChecksum(const std::string& body) {
  unsigned sum = 0;
  for (const char c : body) sum ^= static_cast<unsigned char>(c);
  return absl::StrFormat("$%s*%02X\r\n", body, sum);
}

}  // namespace

void WriteSyntheticNmea(const std::string& path, int duration_s) {
  constexpr double kRadiusInMinutes = 100.0 / 1852;
  constexpr double kCosLatitude = 0.6494;
  std::ofstream file(path);
  for (int i = 0; i <= duration_s * 10; ++i) {
    const double angle = i * 0.0014;
    const std::string time =
        absl::StrFormat("%02d%02d%02d.%d0", i / 36000, i / 600 % 60, i / 10 % 60, i % 10);
    const std::string place =
        absl::StrFormat("49%09.6f,N,005%09.6f,E", 30 + kRadiusInMinutes * std::sin(angle),
                        56 - kRadiusInMinutes * std::cos(angle) / kCosLatitude);
    const double course_deg = std::fmod(angle * 180 / std::numbers::pi, 360);
    file << WithChecksum(
                absl::StrFormat("GPRMC,%s,A,%s,2.7,%.1f,010124,,,A", time, place, course_deg))
         << WithChecksum(absl::StrCat("GPGGA,", time, ",", place, ",1,09,0.7,299.0,M,48.0,M,,"))
         << WithChecksum("GPGSA,A,3,02,05,12,15,24,,,,,,,,1.7,0.9,1.4");
    for (int page = 1; page <= 4; ++page) {
      const int n = 4 * page;
      file << WithChecksum(absl::StrFormat(
          "GPGSV,4,%d,16,%02d,10,100,30,%02d,20,200,35,%02d,30,300,40,%02d,40,040,45", page, n - 3,
          n - 2, n - 1, n));
    }
  }
}

}  // namespace afield
