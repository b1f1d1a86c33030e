#include "train/kept_memory.h"

#include <limits>
#include <mutex>

#ifdef __GLIBC__
#include <malloc.h>

namespace oodscope {
namespace {

constexpr int mebibyte = 1 << 20;
std::mutex settings;
int keepers = 0;

} // namespace

KeptMemory::KeptMemory() {
    const std::scoped_lock lock(settings);
    ++keepers;
    mallopt(M_MMAP_THRESHOLD, 32 * mebibyte); // The most that it allows.
    mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());
    mallopt(M_TOP_PAD, 64 * mebibyte); // With less, a thread's empty heaps are unmapped.
}

KeptMemory::~KeptMemory() {
    const std::scoped_lock lock(settings);
    if (--keepers == 0) {
        // Where glibc's own tuning ends up.
        mallopt(M_TRIM_THRESHOLD, 64 * mebibyte);
        mallopt(M_TOP_PAD, mebibyte / 8);
        malloc_trim(0);
    }
}

} // namespace oodscope
#else
// Other allocators have no such settings.
oodscope::KeptMemory::KeptMemory() = default;
oodscope::KeptMemory::~KeptMemory() = default;
#endif
