// Keeps a live recording from being lost to an `rm`, an `mv` or a `>` in another terminal. Every
// byte also goes to a file that has no name, from which the recording is made again if need be.
#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>

namespace afield {

// One thread writes. Any may ask for rescued_as.
class SpareCopy {
 public:
  explicit SpareCopy(std::string path);
  SpareCopy(const SpareCopy&) = delete;
  SpareCopy& operator=(const SpareCopy&) = delete;
  ~SpareCopy();

  // After these bytes have been written to the recording.
  void Append(std::string_view bytes);
  // Gives its space back to a full disk. False if it had none.
  bool Drop();
  // If the path no longer leads to the whole recording, writes that under a new name, and points
  // `descriptor` there. False, with errno set, if that is needed and fails.
  bool Guard(int& descriptor);

  // Empty while the recording is where it was asked for.
  std::string rescued_as() const;

 private:
  bool IsInPlace(int descriptor) const;
  // Returns the new file, or -1.
  int CopyTo(const std::string& name, int source) const;

  const std::string first_path_;
  int spare_ = -1;
  int64_t size_ = 0;
  mutable std::mutex mutex_;
  std::string path_;
};

}  // namespace afield
