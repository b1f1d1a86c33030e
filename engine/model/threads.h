#pragma once

namespace oodscope {

/// The cores that this process may use, or fewer if OMP_NUM_THREADS says so.
int coreBudget();

/// How many threads LibTorch, MKL and oneDNN use for calls made from this thread, while this lives.
class ThreadLimit {
public:
    explicit ThreadLimit(int threads);
    ~ThreadLimit();
    ThreadLimit(const ThreadLimit&) = delete;
    ThreadLimit& operator=(const ThreadLimit&) = delete;

private:
    int previous_;
};

} // namespace oodscope
