#include "pipeline/session.h"
#include "pipeline/threshold.h"
#include "pipeline/threshold_file.h"
#include "tests/support/image_folder.h"
#include "tests/support/test_support.h"

using namespace oodscope;
using namespace oodscope::test;

namespace {

QString whyNot(const Snapshot& snapshot, const ThresholdGoal& goal = KeepShare{}) {
    return QString::fromStdString(whyNotExportable(snapshot, goal));
}

} // namespace

class ThresholdExportTest : public QObject {
    Q_OBJECT

    ScratchFolder folder_;

    SnapshotPtr open(Session& session, const char* score) {
        session.openModel({.path = fixture("models/padded.th")});
        session.addSet(folder_ / "id", Role::Id);
        session.chooseScore(score);
        return session.wait();
    }

private slots:
    void initTestCase() { writeImages(folder_ / "id", 60); }

    void onlyAFinalCutIsExported() {
        Session session;
        VERIFY_CONTAINS(whyNot(*session.wait()), "Open a model");
        session.pause();
        VERIFY_CONTAINS(whyNot(*open(session, "knn"), FixedCut{}), "until all of id is scored");
        session.resume();
        Snapshot snapshot = *session.wait();
        QCOMPARE(whyNot(snapshot), "");
        VERIFY_CONTAINS(whyNot(snapshot, KeepShare{0.999}), "at least 999");
        snapshot.activeScore = 0;
        VERIFY_CONTAINS(whyNot(snapshot), "is worked out");
        snapshot.chosenScore = 0;
        snapshot.scores[0].isProvisional = true;
        VERIFY_CONTAINS(whyNot(snapshot), "is worked out");
        VERIFY_CONTAINS(messageOf([&] { exportThreshold(snapshot, {}, folder_ / "early.json"); }),
                        "worked out");
        QVERIFY(!std::filesystem::exists(folder_ / "early.json"));
    }

    void aRuleInForceIsExportedAsItWas() {
        Session session;
        exportThreshold(*open(session, "knn"), KeepShare{0.9}, folder_ / "a.json");
        const auto rule = readThreshold(folder_ / "a.json");
        QCOMPARE(rule->idImages, 60U);
        VERIFY_NEAR(*rule->idKept, 0.9, 0.05);
        session.applyRule(rule);
        const SnapshotPtr ruled = session.wait();
        QVERIFY(ruled->rule == rule);
        QCOMPARE(chooseCut(*ruled, KeepShare{0.9}).cut->value, rule->cut);

        exportThreshold(*ruled, FixedCut{rule->cut}, folder_ / "a.json");
        const auto again = readThreshold(folder_ / "a.json");
        QVERIFY(again->score == "knn" && again->cut == rule->cut && again->checkRows == rule->checkRows);
        QVERIFY(again->idKept == rule->idKept && again->idImages == 60);
        QCOMPARE(again->fitted->size(), rule->fitted->size());
        for (const auto& [name, array] : *rule->fitted) {
            QVERIFY(std::ranges::equal(again->fitted->at(name).bytes, array.bytes));
        }
    }

    void aRuleWithNothingFittedCanBeGivenANewCut() {
        Session session;
        exportThreshold(*open(session, "energy"), KeepShare{0.9}, folder_ / "b.json");
        const auto rule = readThreshold(folder_ / "b.json");
        session.applyRule(rule);
        exportThreshold(*session.wait(), KeepShare{0.5}, folder_ / "b.json");
        const auto stricter = readThreshold(folder_ / "b.json");
        QVERIFY(stricter->cut > rule->cut);
        VERIFY_NEAR(*stricter->idKept, 0.5, 0.1);
    }
};
OODSCOPE_TEST(ThresholdExportTest)

#include "threshold_file_test.moc"
