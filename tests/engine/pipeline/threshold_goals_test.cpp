#include "core/error.h"
#include "pipeline/cut_study.h"
#include "pipeline/held_out_rates.h"
#include "pipeline/threshold.h"
#include "tests/engine/pipeline/made_snapshot.h"
#include "tests/support/test_support.h"

using namespace oodscope;
using test::MadeImage;
using test::MadeSnapshot;
using test::normalImages;

namespace {

const std::vector<ThresholdGoal> goals{KeepShare{}, KeepConfidently{}, CapError{}, LeastCost{}};

QString reasonFor(const Snapshot& snapshot, const ThresholdGoal& goal) {
    const CutChoice choice = chooseCut(snapshot, goal);
    return choice.cut ? "there is a cut" : QString::fromStdString(choice.remark);
}

/// Those that score below `wrongBelow` are misclassified.
std::vector<MadeImage> labelled(std::vector<MadeImage> images, double wrongBelow) {
    for (MadeImage& image : images) {
        image.label = static_cast<std::int32_t>(static_cast<std::uint64_t>(image.content) % 3);
        image.predicted = (image.label + (image.score < wrongBelow ? 1 : 0)) % 3;
    }
    return images;
}

} // namespace

class ThresholdGoalsTest : public QObject {
    Q_OBJECT

    std::mt19937_64 random_{1};

    Snapshot withId(const std::vector<MadeImage>& images) { return MadeSnapshot().with(Role::Id, images); }

private slots:
    void whatIsMissingIsNamed() {
        const Snapshot few = withId(normalImages(18, 0, random_));
        VERIFY_CONTAINS(reasonFor(few, KeepShare{}), "at least 19 ID images, and there are 18");
        VERIFY_CONTAINS(reasonFor(few, KeepConfidently{}), "at least 59 ID images");
        VERIFY_CONTAINS(reasonFor(few, CapError{}), "needs labels");
        VERIFY_CONTAINS(reasonFor(few, LeastCost{}), "needs outliers");
        VERIFY_CONTAINS(reasonFor(withId(labelled(normalImages(100, 0, random_), -9)), CapError{}),
                        "at least 149 labelled ID images, and there are 100");
        VERIFY_CONTAINS(reasonFor(withId(labelled(normalImages(300, 0, random_), 1)), CapError{}),
                        "no cut shows");
        VERIFY_CONTAINS(reasonFor(MadeSnapshot()
                                      .with(Role::Id, normalImages(100, 0, random_))
                                      .with(Role::Ood, normalImages(5, 0, random_)),
                                  LeastCost{}),
                        "Add more outliers");
    }

    void emptySetsGiveAReasonAndNoRates() {
        const auto empty = std::make_shared<Snapshot>(MadeSnapshot().with(Role::Id, {}).with(Role::Ood, {}));
        for (const ThresholdGoal& goal : goals) {
            VERIFY_CONTAINS(reasonFor(*empty, goal), "needs ID images");
        }
        const HeldOutRates rates = heldOutRates(*empty, FixedCut{}, {});
        QVERIFY(!rates.id && !rates.sets[0] && !rates.sets[1] && !idRejection(*empty, FixedCut{}, {}));
        const CutStudy study(empty);
        QVERIFY(study.riskCurve().empty() && !study.accuracyAt(0).all.share());
        QVERIFY(study.classesAt(SetId{0}, 0).classes.empty() && study.imagesNear(0, 5).accepted.empty());
    }

    void tiedScoresAreAllKept() {
        auto images = labelled(normalImages(300, 0, random_), -9);
        for (MadeImage& image : images) {
            image.score = 7;
        }
        const auto tied =
            std::make_shared<Snapshot>(MadeSnapshot().with(Role::Id, images).with(Role::Ood, images));
        for (const ThresholdGoal& goal : goals) {
            const Estimate cut = chooseCut(*tied, goal).cut.value();
            QVERIFY(cut.value < 7 && cut.value > 6.9);
            for (const auto& rate : heldOutRates(*tied, goal, cut).sets) {
                QCOMPARE(rate->rejected, 0U);
                QVERIFY(rate->rejectedShare.high > 0 && rate->rejectedShare.high < 0.05);
            }
        }
        VERIFY_CONTAINS(QString::fromStdString(chooseCut(*tied, KeepShare{}).remark), "same score");
        QCOMPARE(CutStudy(tied).riskCurve().size(), 1U);
    }

    void numbersOutOfRangeAreRefused() {
        for (const ThresholdGoal& goal : std::vector<ThresholdGoal>{
                 KeepShare{1}, KeepConfidently{0}, CapError{NAN}, LeastCost{0.1, -1}, FixedCut{INFINITY}}) {
            QVERIFY_THROWS_EXCEPTION(InputError, chooseCut(MadeSnapshot(), goal));
        }
    }

    void aCapRejectsMostMistakesAndLittleElse() {
        const auto snapshot =
            std::make_shared<Snapshot>(withId(labelled(normalImages(5000, 0, random_), -1)));
        const Estimate cut = *chooseCut(*snapshot, CapError{}).cut;
        const Estimate right = *CutStudy(snapshot).accuracyAt(cut.value).accepted.share();
        QVERIFY(right.value > 0.98 && right.value < 0.99);
        QVERIFY(cut.low < cut.value && cut.value < cut.high && cut.high < -1);
        VERIFY_NEAR(heldOutRates(*snapshot, CapError{}, cut).id->rejectedShare.value, 0.145, 0.015);
    }

    void standInsCountOnlyWithoutRealOutliers() {
        const auto id = normalImages(300, 2, random_);
        const auto real = normalImages(300, 1, random_);
        const auto noise = normalImages(300, -1, random_);
        constexpr LeastCost goal{.outlierRate = 0.5};
        MadeSnapshot snapshot;
        snapshot.with(Role::Id, id).with(Role::Ood, noise, SetOrigin::StandIn);
        const CutChoice againstNoise = chooseCut(snapshot, goal);
        VERIFY_CONTAINS(QString::fromStdString(againstNoise.remark), "stand-ins");
        const double cut = *chooseCut(snapshot.with(Role::Ood, real), goal).value();
        QCOMPARE(cut, *chooseCut(MadeSnapshot().with(Role::Id, id).with(Role::Ood, real), goal).value());
        QVERIFY(cut > *againstNoise.value());
    }

    void aStudyAgreesWithCounting() {
        const auto id = labelled(normalImages(1200, 0, random_), -1);
        const auto snapshot = std::make_shared<Snapshot>(MadeSnapshot()
                                                             .with(Role::Id, id)
                                                             .with(Role::Audit, normalImages(50, 90, random_))
                                                             .with(Role::Fit, normalImages(500, 0, random_)));
        const CutStudy study(snapshot);
        const auto count = [&](const auto& meets) { return std::size_t(std::ranges::count_if(id, meets)); };
        QVERIFY(study.riskCurve().size() <= 501 && study.riskCurve().back().coverage == 1);
        for (const RiskPoint& point : study.riskCurve()) {
            const auto kept = count([&](const MadeImage& image) { return image.score >= point.cut; });
            const auto wrong =
                count([&](const MadeImage& image) { return image.score >= point.cut && image.score < -1; });
            QCOMPARE(point.coverage, kept / 1200.0);
            QCOMPARE(point.risk.value, 1.0 * wrong / kept);
            QCOMPARE(study.accuracyAt(point.cut).accepted.wrong, wrong);
            QCOMPARE(study.accuracyAt(point.cut).flagged.images, 1200 - kept);
        }

        const double cut = id.front().score;
        const ClassRejections byClass = study.classesAt(SetId{0}, cut);
        QVERIFY(byClass.byLabel && byClass.classes.size() == 3 && !study.classesAt(SetId{1}, cut).byLabel);
        for (const ClassRejection& group : byClass.classes) {
            QCOMPARE(group.members->images.size(),
                     count([&](const MadeImage& image) { return image.label == group.classIndex; }));
            QCOMPARE(group.flagged, count([&](const MadeImage& image) {
                         return image.label == group.classIndex && image.score < cut;
                     }));
        }

        const NearCut near = study.imagesNear(cut, 3);
        QVERIFY(near.accepted.front() == (ImageRef{SetId{0}, 0}));
        const double third = id[near.flagged.at(2).index].score;
        QCOMPARE(count([&](const MadeImage& image) { return image.score >= third && image.score < cut; }),
                 3U);
    }
};

OODSCOPE_TEST(ThresholdGoalsTest)
#include "threshold_goals_test.moc"
