// How much memory this process has in use.
#pragma once

#include <unistd.h>

#include <fstream>

namespace sf {

inline size_t resident_bytes() {
  size_t mapped = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

}  // namespace sf
