#include "model/threads.h"
#include "tests/support/test_support.h"

#include <ATen/Parallel.h>

#include <thread>

using namespace oodscope;

class ThreadsTest : public QObject {
    Q_OBJECT

private slots:
    void aLimitOutlastsATensFirstParallelLoop() {
        const int unusual = coreBudget() + 1;
        int threads = 0;
        std::jthread([&] {
            const ThreadLimit limit(unusual);
            at::parallel_for(0, 8, 1, [](std::int64_t, std::int64_t) {});
            threads = at::get_num_threads();
        }).join();
        QCOMPARE(threads, unusual);
    }
};

OODSCOPE_TEST(ThreadsTest)

#include "threads_test.moc"
