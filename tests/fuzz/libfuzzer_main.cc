// One libFuzzer program for every target. AFIELD_FUZZ_TARGET chooses it, and without that the
// program lists them. With AFIELD_FUZZ_SEEDS, it first writes the target's seeds into that folder.
#include <dlfcn.h>
#include <zlib.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "tests/fuzz/fuzz_target.h"

namespace {

afield::FuzzTarget& Chosen() {
  static afield::FuzzTarget target;
  return target;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

// Anyone can give a changed trace true CRCs, but a fuzzer cannot. So for it they are all the same.
extern "C" uLong crc32_z(uLong so_far, const Bytef* bytes, z_size_t size) {
  static const auto kReal = reinterpret_cast<decltype(&crc32_z)>(dlsym(RTLD_NEXT, "crc32_z"));
  return Chosen().name == "trace" ? 1 : kReal(so_far, bytes, size);
}

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* name = std::getenv("AFIELD_FUZZ_TARGET");
  for (const afield::FuzzTarget& target : afield::FuzzTargets()) {
    if (name == nullptr) std::puts(target.name.c_str());
    if (name != nullptr && target.name == name) Chosen() = target;
  }
  if (name == nullptr) std::exit(0);
  afield::Require(Chosen().run != nullptr, "AFIELD_FUZZ_TARGET names a target");
  if (const char* folder = std::getenv("AFIELD_FUZZ_SEEDS")) {
    int count = 0;
    for (const std::string& seed : Chosen().seeds()) {
      std::ofstream(folder + ("/seed-" + std::to_string(++count)), std::ios::binary) << seed;
    }
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  Chosen().run({reinterpret_cast<const char*>(bytes), size});
  return 0;
}

// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
