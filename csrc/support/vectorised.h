// Marks a function to be built for several CPUs, of which the loader picks the best that will run.
#pragma once

#include <cstddef>

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__)
#define SF_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define SF_VECTORISED
#endif
