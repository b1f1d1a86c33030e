#pragma once

namespace oodscope {

/// Each step frees all its activations, and glibc would hand them back to the system, to be faulted in again
/// page by page. While one of these lives, it keeps them.
class KeptMemory {
public:
    KeptMemory();
    ~KeptMemory();
    KeptMemory(const KeptMemory&) = delete;
    KeptMemory& operator=(const KeptMemory&) = delete;
};

} // namespace oodscope
