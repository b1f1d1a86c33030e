#include "pipeline/inspection.h"
#include "pipeline/plot_data.h"
#include "pipeline/selection.h"
#include "pipeline/session.h"
#include "pipeline/threshold.h"
#include "resources/demo.h"
#include "tests/support/test_support.h"

using namespace oodscope;

// Each answer is checked by counting over the demo's columns.
class QueriesTest : public QObject {
    Q_OBJECT

    double scoreOf(ImageRef image) const { return demo_->find(image.set)->columns->scores[0][image.index]; }
    const SetView& idSet() const { return *std::ranges::find(demo_->sets, Role::Id, &SetView::role); }

    Session session_;
    SnapshotPtr demo_;

private slots:
    void initTestCase() {
        session_.openDemo(demoArchive(), DemoModel::DeConf);
        demo_ = session_.wait();
        QVERIFY(demoArchive().size() < 5'000'000);
        QCOMPARE(demo_->progress.done, 2000);
        QCOMPARE(demo_->progress.fromCache, 0);
        QCOMPARE(demo_->model->decomposition, Decomposition::Trained);
    }

    void verdictsCountTheScoresBelowTheThreshold() {
        const double threshold = *chooseCut(*demo_, KeepShare{0.95}).value();
        const Verdicts verdicts = verdictsAt(*demo_, threshold);
        QCOMPARE(*verdicts.idKept, 0.951); // ⌈0.95 × 1001⌉ of 1000
        std::size_t flagged = 0;
        for (const SetView& set : demo_->sets) {
            flagged +=
                set.role == Role::Fit ? 0 : std::ranges::count_if(set.columns->scores[0], [&](double score) {
                    return score < threshold;
                });
        }
        QCOMPARE(verdicts.flagged, flagged);
        VERIFY_NEAR(*verdicts.expectedByChance, 0.049 * 1600, 1e-9);

        const auto images = selectImages(*demo_, {.accepted = false}, {}, threshold);
        QCOMPARE(images.size(), flagged);
        QVERIFY(std::ranges::is_sorted(images, {}, [this](ImageRef image) { return scoreOf(image); }));
    }

    void everyBinLeadsToAsManyImagesAsItCounts() {
        const ScoreRange range = *scoreRange(*demo_);
        const auto counts = scoreHistogram(idSet(), range, 2);
        QCOMPARE(counts[0] + counts[1], 1000);
        QCOMPARE(selectImages(*demo_,
                              {.set = idSet().id, .score = Interval{.high = (range.low + range.high) / 2}},
                              {}, {})
                     .size(),
                 counts[0]);
    }

    void theInspectorsQuotientIsTheLogit() {
        for (const ImageRef image : selectImages(*demo_, {}, {}, {})) {
            const Inspection inspection = *inspect(*demo_, image);
            const SetColumns& columns = *demo_->find(image.set)->columns;
            QCOMPARE(inspection.topClasses.front().classIndex, columns.predicted[image.index]);
            QCOMPARE(inspection.topClasses.front().probability, columns.confidence[image.index]);
            for (const ClassEvidence& evidence : inspection.topClasses) {
                VERIFY_NEAR(*evidence.h / *inspection.g, evidence.logit, 1e-4);
            }
            QCOMPARE(*inspection.idPercentiles[0], 1 - *verdictsAt(*demo_, scoreOf(image)).idKept);
        }
    }

    void theTwinKeepsTheSets() {
        session_.openDemo(demoArchive(), DemoModel::Plain);
        const SnapshotPtr twin = session_.wait();
        QCOMPARE(twin->model->decomposition, Decomposition::Derived);
        QVERIFY(twin->find(idSet().id)->calibration->accuracy > 0.8);
    }
};
OODSCOPE_TEST(QueriesTest)

#include "queries_test.moc"
