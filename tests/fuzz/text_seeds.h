// Synthetic logs, which both their decoders and the importer start from.
#pragma once

#include "tests/fuzz/fuzz_target.h"

namespace afield {

inline constexpr const char* kNmeaSeed =
    "$GPRMC,120000.00,A,4930.0000,N,00556.0000,E,2.7,87.0,010124,,,A\r\n"
    "$GPGGA,120000.00,4930.0000,N,00556.0000,E,1,09,0.7,299.0,M,48.0,M,,\r\n"
    "$GPGST,120000.00,1.0,1.0,1.0,0.0,0.5,0.5,1.0\r\n$HEHDT,87.0,T\r\n"
    "$GPZDA,120001.00,01,01,2024,00,00\r\n";
inline constexpr const char* kGpsdSeed =
    R"({"class":"TPV","device":"a","mode":3,"time":"2024-01-01T12:00:00Z","lat":49.5,"lon":5.9,"eph":2}
{"class":"ATT","device":"a","time":"2024-01-01T12:00:01Z","heading":87,"pitch":1,"roll":2}
)";
inline constexpr const char* kTumSeed = "# t x y z\n1.0 0 0 1.7 0 0 0 1\n1.1 0.1 0 1.7 0 0 0 1\n";
inline constexpr const char* kCsvSeed =
    "\"Time (ms)\";ax;ay;az;gx;gy;gz\r\n0;0,1;0;9,81;0;0;0\r\n10;0,1;0;9,81;0;0;0\r\n";
inline constexpr const char* kGpxSeed =
    R"(<gpx><trk><trkseg><trkpt lat="49.5" lon="5.9"><ele>3</ele><time>2024-01-01T12:00:00Z</time>
</trkpt></trkseg></trk></gpx>)";

inline FuzzInputs SampleLineSeeds() {
  return {R"({"t_s":0,"role":"head","kind":"pose","position_m":[0,0,1.7],"quat_xyzw":[0,0,0,1]}
{"t_s":1,"role":"player2/head","kind":"fix","lat_deg":49.5,"lon_deg":5.9,"utc":"2024-01-01T12:00:00Z"}
)",
          R"({"t_s":0,"role":"gun","kind":"button","button":0,"pressed":true}
{"t_s":1,"role":"head","kind":"command","text":"bookmark"}
{"t_s":2,"role":"scan","kind":"scan","patch":"a","vertices_m":[0,0,0,1,0,0,0,1,0],"triangles":[0,1,2]}
)"};
}

}  // namespace afield
