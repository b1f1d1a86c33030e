#include "tests/support/test_support.h"
#include "ui/common/latest_job.h"

#include <atomic>

namespace oodscope::test {

// Answers arrive through the event loop, so the first job is "under way" until these tests let it turn.
class LatestJobTest : public QObject {
    Q_OBJECT

private slots:
    void onlyTheNewestRequestWaits() {
        QList<int> answers;
        std::atomic<int> runs = 0;
        LatestJob<int> job([&](int answer) { answers << answer; });
        for (int request = 1; request <= 100; ++request) {
            job.refresh([&runs, request] {
                ++runs;
                return request;
            });
        }
        QTRY_VERIFY(!job.isBusy());
        QCOMPARE(answers, (QList<int>{1, 100}));
        QCOMPARE(runs.load(), 2);
    }

    void aSupersededAnswerIsDropped() {
        QList<int> answers;
        LatestJob<int> job([&](int answer) { answers << answer; });
        job.refresh([] { return 1; });
        job.supersede([] { return 2; });
        QTRY_VERIFY(!job.isBusy());
        QCOMPARE(answers, QList<int>{2});
    }
};

OODSCOPE_TEST(LatestJobTest)

} // namespace oodscope::test

#include "latest_job_test.moc"
