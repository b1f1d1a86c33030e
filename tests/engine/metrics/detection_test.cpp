#include "metrics/detection.h"
#include "tests/engine/metrics/fixture_cases.h"

#include <algorithm>
#include <numeric>
#include <random>

using namespace oodscope;
using test::numbersIn;

namespace {

using Scores = std::vector<double>;

Scores drawScores(std::mt19937& random, std::size_t count, int lowest, int highest) {
    Scores scores(count);
    std::ranges::generate(scores, [&] { return std::uniform_int_distribution(lowest, highest)(random); });
    std::ranges::sort(scores);
    return scores;
}

double shareAtLeast(const Scores& scores, double threshold) {
    return static_cast<double>(
               std::ranges::count_if(scores, [&](double score) { return score >= threshold; })) /
           scores.size();
}

Scores negated(Scores scores) {
    std::ranges::transform(scores, scores.begin(), std::negate());
    return scores;
}

double shareOfPairsWon(const Scores& id, const Scores& outliers) {
    double wins = 0;
    for (const double known : id) {
        for (const double outlier : outliers) {
            wins += known == outlier ? 0.5 : static_cast<double>(known > outlier);
        }
    }
    return wins / (id.size() * outliers.size());
}

double averagePrecision(const Scores& positives, const Scores& negatives) {
    double sum = 0;
    for (const double score : positives) {
        const double hits = shareAtLeast(positives, score) * positives.size();
        sum += hits / (hits + shareAtLeast(negatives, score) * negatives.size());
    }
    return sum / positives.size();
}

double highestCutKeeping95(const Scores& scores) {
    double best = std::ranges::min(scores);
    for (const double score : scores) {
        best = shareAtLeast(scores, score) >= 0.95 ? std::max(best, score) : best;
    }
    return best;
}

} // namespace

class DetectionTest : public QObject {
    Q_OBJECT

private slots:
    void givesTheWorkedExample() {
        const Detection detection = *measureDetection(Scores{0.4, 0.6, 0.8, 0.9}, Scores{0.1, 0.5, 0.6});
        QCOMPARE(detection.auroc, 19.0 / 24);
        QCOMPARE(detection.tnrAtTpr95, 1.0 / 3);
        QCOMPARE(detection.thresholdAtTpr95, 0.4);
        QCOMPARE(detection.fpr95OodPositive, 0.5);
        VERIFY_NEAR(detection.auprIn, 0.854167, 1e-6);
    }

    void isUndefinedWithAnEmptySide() {
        QVERIFY(!measureDetection({}, Scores{1}));
        QVERIFY(!measureDetection(Scores{1}, {}));
        QVERIFY(rocPoints({}, Scores{1}, 10).empty());
        QVERIFY(rocPoints(Scores{1}, {}, 10).empty());
        QVERIFY(prPoints(Scores{1}, {}, Positives::Id, 10).empty());
    }

    void matchesScikitLearn_data() { test::addCases("metrics/detection.json"); }
    void matchesScikitLearn() {
        QFETCH(QJsonObject, expected);
        const Scores id = numbersIn(expected["id"]);
        const Scores outliers = numbersIn(expected["outliers"]);
        const Detection detection = *measureDetection(id, outliers);
        VERIFY_NEAR(detection.auroc, expected["auroc"].toDouble(), 1e-12);
        VERIFY_NEAR(detection.tnrAtTpr95, expected["tnr_at_tpr95"].toDouble(), 1e-12);
        VERIFY_NEAR(detection.thresholdAtTpr95, expected["threshold"].toDouble(), 0);
        VERIFY_NEAR(detection.fpr95OodPositive, expected["fpr95_ood_positive"].toDouble(), 1e-12);
        VERIFY_NEAR(detection.auprIn, expected["aupr_in"].toDouble(), 1e-12);
        VERIFY_NEAR(detection.auprOut, expected["aupr_out"].toDouble(), 1e-12);

        // Ties leave fewer steps than scores, and room for just those must be enough.
        const Scores idKept = numbersIn(expected["id_kept"]);
        const Scores outliersAccepted = numbersIn(expected["outliers_accepted"]);
        const auto points = rocPoints(id, outliers, idKept.size());
        QCOMPARE(points.size(), idKept.size());
        for (std::size_t index = 0; index < points.size(); ++index) {
            VERIFY_NEAR(points[index].idKept, idKept[index], 1e-12);
            VERIFY_NEAR(points[index].outliersAccepted, outliersAccepted[index], 1e-12);
        }

        for (const auto& [key, positives] :
             {std::pair{"pr_in", Positives::Id}, {"pr_out", Positives::Outliers}}) {
            const Scores recall = numbersIn(expected[key].toObject()["recall"]);
            const Scores precision = numbersIn(expected[key].toObject()["precision"]);
            const auto curve = prPoints(id, outliers, positives, idKept.size());
            QCOMPARE(curve.size(), recall.size());
            for (std::size_t index = 0; index < curve.size(); ++index) {
                VERIFY_NEAR(curve[index].recall, recall[index], 1e-9);
                VERIFY_NEAR(curve[index].precision, precision[index], 1e-9);
            }
        }
    }

    void matchesTheDefinitionsOnRandomScores() {
        std::mt19937 random(1);
        for (int trial = 0; trial < 300; ++trial) {
            const int levels = 1 + trial % 50;
            const Scores id = drawScores(random, 1 + random() % 80, 0, levels);
            const Scores outliers = drawScores(random, 1 + random() % 80, -levels / 2, levels);
            const Detection detection = *measureDetection(id, outliers);
            VERIFY_NEAR(detection.auroc, shareOfPairsWon(id, outliers), 1e-12);
            VERIFY_NEAR(detection.auprIn, averagePrecision(id, outliers), 1e-12);
            VERIFY_NEAR(detection.auprOut, averagePrecision(negated(outliers), negated(id)), 1e-12);
            VERIFY_NEAR(detection.tnrAtTpr95, 1 - shareAtLeast(outliers, highestCutKeeping95(id)), 1e-12);
            VERIFY_NEAR(detection.fpr95OodPositive,
                        shareAtLeast(negated(id), highestCutKeeping95(negated(outliers))), 1e-12);
        }
    }

    void countsMorePairsThanFit32Bits() {
        Scores scores(100'000);
        std::iota(scores.begin(), scores.end(), 0.0);
        QCOMPARE(measureDetection(scores, scores)->auroc, 0.5);
    }

    void thinsTheCurveToExactPointsWithNoLongStretch() {
        std::mt19937 random(2);
        const Scores id = drawScores(random, 20'000, 0, 1'000'000);
        const Scores outliers = drawScores(random, 900, -1'000'000, 100'000);
        const auto points = rocPoints(id, outliers, 100);
        QVERIFY(points.size() > 90 && points.size() <= 101);
        QCOMPARE(points.front().idKept + points.front().outliersAccepted, 0.0);
        QCOMPARE(points.back().idKept + points.back().outliersAccepted, 2.0);
        for (const RocPoint& point : points) {
            QCOMPARE(point.idKept, shareAtLeast(id, point.threshold));
            QCOMPARE(point.outliersAccepted, shareAtLeast(outliers, point.threshold));
        }
        for (std::size_t index = 1; index < points.size(); ++index) {
            QVERIFY(points[index].threshold < points[index - 1].threshold);
            QVERIFY(points[index].idKept - points[index - 1].idKept < 0.025);
            QVERIFY(points[index].outliersAccepted - points[index - 1].outliersAccepted < 0.025);
        }
    }
};

OODSCOPE_TEST(DetectionTest)
#include "detection_test.moc"
