#include "pipeline/held_out_rates.h"
#include "pipeline/threshold.h"
#include "tests/engine/pipeline/made_snapshot.h"
#include "tests/support/test_support.h"

#include <numbers>

using namespace oodscope;
using test::MadeImage;
using test::MadeSnapshot;
using test::normalImages;

namespace {

/// The true share of normalImages() that a cut rejects.
double trulyBelow(double cut, double mean) {
    return std::erfc((mean - cut) / std::numbers::sqrt2) / 2;
}

bool holds(Estimate estimate, double truth) {
    return estimate.low <= truth && truth <= estimate.high;
}

} // namespace

// Ways in which a threshold gives plausible wrong numbers, on scores whose true rates are known.
class ThresholdTrapsTest : public QObject {
    Q_OBJECT

private slots:
    void aCutKeepsItsShareOfUnseenImages_data() {
        QTest::addColumn<int>("count");
        QTest::newRow("100") << 100;
        QTest::newRow("2000") << 2000;
    }
    void aCutKeepsItsShareOfUnseenImages() {
        QFETCH(const int, count);
        constexpr int splits = 200;
        double kept = 0;
        double keptByMetric = 0;
        int failures = 0;
        for (int seed = 0; seed < splits; ++seed) {
            std::mt19937_64 random(seed);
            const Snapshot snapshot = MadeSnapshot().with(Role::Id, normalImages(count, 0, random));
            kept += (1 - trulyBelow(*chooseCut(snapshot, KeepShare{}).value(), 0)) / splits;
            keptByMetric += (1 - trulyBelow(snapshot.idScores->at(count / 20), 0)) / splits;
            failures += trulyBelow(*chooseCut(snapshot, KeepConfidently{}).value(), 0) > 0.05 ? 1 : 0;
        }
        qInfo("kept %.4f (the metric's cut %.4f); the confident cut failed %d times", kept, keptByMetric,
              failures);
        QVERIFY(kept >= 0.945 && kept <= 0.96);
        QVERIFY(count > 100 || keptByMetric < 0.945);
        QVERIFY(failures <= 18);
    }

    void anIntervalIncludesTheCutsOwnNoise() {
        constexpr int trials = 400;
        const double truth = trulyBelow(2 - 1.6448536, 0);
        int covered = 0;
        int coveredWithoutNoise = 0;
        std::mt19937_64 random(1);
        for (int trial = 0; trial < trials; ++trial) {
            const Snapshot snapshot = MadeSnapshot()
                                          .with(Role::Id, normalImages(1000, 2, random))
                                          .with(Role::Ood, normalImages(1000, 0, random));
            const Estimate cut = *chooseCut(snapshot, KeepShare{}).cut;
            const HeldOutRate rate = *heldOutRates(snapshot, KeepShare{}, cut).sets[1];
            QCOMPARE(setRejection(snapshot.sets[1], KeepShare{}, cut)->low, rate.rejectedShare.low);
            covered += holds(rate.rejectedShare, truth) ? 1 : 0;
            coveredWithoutNoise += holds(shareOf(rate.rejected, rate.images), truth) ? 1 : 0;
        }
        qInfo("covered %d of %d; %d without the cut's noise", covered, trials, coveredWithoutNoise);
        QVERIFY(covered >= 0.92 * trials && covered <= 0.98 * trials);
        QVERIFY(coveredWithoutNoise < 0.8 * trials);
    }

    void theCheapestCutsIntervalIncludesItsNoiseToo() {
        constexpr int trials = 200;
        // With equal weights, the best cut lies midway between the means.
        constexpr LeastCost goal{.outlierRate = 0.5};
        int covered = 0;
        std::mt19937_64 random(2);
        for (int trial = 0; trial < trials; ++trial) {
            const Snapshot snapshot = MadeSnapshot()
                                          .with(Role::Id, normalImages(1000, 2, random))
                                          .with(Role::Ood, normalImages(1000, 0, random));
            const HeldOutRates rates = heldOutRates(snapshot, goal, *chooseCut(snapshot, goal).cut);
            covered += holds(rates.sets[1]->rejectedShare, trulyBelow(1, 0)) ? 1 : 0;
        }
        qInfo("covered %d of %d", covered, trials);
        QVERIFY(covered >= 0.85 * trials);
    }

    void aCutPickedOnOutliersIsReportedOnTheOtherHalf() {
        std::mt19937_64 random(3);
        auto id = normalImages(400, 2, random);
        auto outliers = normalImages(400, 0, random);
        const auto made = [&] {
            return Snapshot(MadeSnapshot().with(Role::Id, id).with(Role::Ood, outliers));
        };
        const Estimate cut = *chooseCut(made(), LeastCost{}).cut;

        std::size_t reporting = 0;
        for (auto* images : {&id, &outliers}) {
            for (MadeImage& image : *images) {
                reporting += isInChoosingHalf(image.content) ? 0 : 1;
                image.score = isInChoosingHalf(image.content) ? image.score : images == &id ? -50 : 50;
            }
        }
        QCOMPARE(*chooseCut(made(), LeastCost{}).value(), cut.value);
        const HeldOutRates rates = heldOutRates(made(), LeastCost{}, cut);
        QCOMPARE(rates.id->rejectedShare.value, 1.0);
        QCOMPARE(rates.sets[1]->rejected, 0U);
        QCOMPARE(rates.id->images + rates.sets[1]->images, reporting);
    }

    void onlyTheDefaultScoreIsReportedOnAllOutliers() {
        std::mt19937_64 random(4);
        Snapshot snapshot = MadeSnapshot()
                                .with(Role::Id, normalImages(100, 2, random))
                                .with(Role::Ood, normalImages(100, 0, random))
                                .with(Role::Fit, normalImages(10, 2, random));
        const auto ratesOf = [&](const ThresholdGoal& goal) {
            return heldOutRates(snapshot, goal, *chooseCut(snapshot, goal).cut);
        };
        QCOMPARE(ratesOf(KeepShare{}).sets[1]->images, 100U);
        QVERIFY(!ratesOf(KeepShare{}).sets[2]);
        QCOMPARE(ratesOf(FixedCut{1}).sets[1]->basis, RateBasis::ReportingHalf);
        snapshot.activeScore = 1;
        QCOMPARE(ratesOf(KeepShare{}).sets[1]->basis, RateBasis::ReportingHalf);
        VERIFY_NEAR(ratesOf(KeepShare{}).sets[1]->images, 50, 20);
    }

    // The cut lies just under the lowest score, and so keeps every image that set it. Left out together, the
    // copies of the lowest fall below the cut of the others.
    void idImagesAndTheirCopiesDoNotVouchForTheirOwnCut() {
        std::mt19937_64 random(5);
        auto id = normalImages(60, 0, random);
        id.insert(id.end(), 8, MadeImage{-20, ContentId{7}});
        const Snapshot snapshot = MadeSnapshot().with(Role::Id, id);
        const Estimate cut = *chooseCut(snapshot, KeepShare{}).cut;
        QCOMPARE(*verdictsAt(snapshot, cut.value).idKept, 1.0);
        const HeldOutRate rate = *heldOutRates(snapshot, KeepShare{}, cut).id;
        QCOMPARE(rate.basis, RateBasis::CrossValidated);
        QCOMPARE(rate.images, 68U);
        QCOMPARE(rate.rejected, 8U);
    }

    void aFlaggedCountComesWithTheCountByChance() {
        std::mt19937_64 random(6);
        Snapshot snapshot = MadeSnapshot()
                                .with(Role::Id, normalImages(10'000, 0, random))
                                .with(Role::Audit, normalImages(50'000, 0, random));
        const double cut = *chooseCut(snapshot, KeepShare{}).value();
        const SetVerdicts clean = verdictsAt(snapshot, cut).sets[1];
        VERIFY_NEAR(*clean.expectedByChance, 2500, 10);
        VERIFY_NEAR(clean.flagged, 2500, 300);

        DecisionRule rule;
        rule.cut = cut;
        rule.idKept = 0.9;
        snapshot.rule = std::make_shared<DecisionRule>(rule);
        VERIFY_NEAR(*verdictsAt(snapshot, cut).sets[1].expectedByChance, 5000, 1e-6);
    }
};

OODSCOPE_TEST(ThresholdTrapsTest)
#include "threshold_traps_test.moc"
