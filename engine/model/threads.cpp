#include "model/threads.h"

#include <ATen/Parallel.h>
#include <omp.h>

#include <thread>

namespace oodscope {

int coreBudget() {
    // A new thread has OpenMP's defaults, whatever limit the caller is under.
    static const int cores = [] {
        int count = 1;
        std::jthread([&] { count = omp_get_max_threads(); }).join();
        return count;
    }();
    return cores;
}

// ATen sets a thread's count at its first call, which must come before ours. Its own setter is process-wide.
ThreadLimit::ThreadLimit(int threads) : previous_(at::get_num_threads()) {
    // at::parallel_for is compiled into our code, where it has a first call of its own.
    at::internal::lazy_init_num_threads();
    omp_set_num_threads(threads);
}

ThreadLimit::~ThreadLimit() {
    omp_set_num_threads(previous_);
}

} // namespace oodscope
