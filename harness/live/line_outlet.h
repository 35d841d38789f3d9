#pragma once

#include <memory>
#include <string_view>
#include <thread>

#include "afield/time.h"

namespace afield {

// Writes lines to a descriptor from a thread of its own, so that a reader who stops reading stalls
// nobody. A pipe gets whole lines only, if they are shorter than 4 KiB.
class LineOutlet {
 public:
  // The descriptor must stay open.
  explicit LineOutlet(int descriptor);
  LineOutlet(const LineOutlet&) = delete;
  LineOutlet& operator=(const LineOutlet&) = delete;
  ~LineOutlet();

  // False, and none of them is sent, if more than `most_waiting_bytes` are waiting already or the
  // outlet is broken.
  bool Send(std::string_view lines, size_t most_waiting_bytes);
  // Nothing more can be written: the reader has gone, or the disk is full.
  bool broken() const;
  // Waits for as long as the reader keeps reading. False if some lines were not delivered.
  bool Drain(Duration patience);

 private:
  struct Shared;

  // The thread shares it, and is left behind with it if the reader never returns.
  std::shared_ptr<Shared> shared_;
  std::thread thread_;
};

}  // namespace afield
