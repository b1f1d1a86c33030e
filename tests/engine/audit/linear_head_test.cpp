#include "audit/linear_head.h"
#include "tests/engine/audit/clusters.h"
#include "tests/engine/metrics/fixture_cases.h"

using namespace oodscope;

namespace {

using Folds = std::array<LabelledPoints, headFolds>;

Folds foldsOf(const Points& points, const std::function<std::int64_t(std::size_t)>& labelOf) {
    Folds folds;
    for (std::size_t point = 0; point < points.size(); ++point) {
        LabelledPoints& fold = folds[point % headFolds];
        fold.points.dimensions = points.dimensions;
        fold.points.rows.push_back(points.rows[point]);
        fold.labels.push_back(labelOf(point));
    }
    return folds;
}

} // namespace

class LinearHeadTest : public QObject {
    Q_OBJECT

private slots:
    void matchesScikitLearn() {
        const QJsonArray stored =
            QJsonDocument::fromJson(
                QByteArray::fromStdString(test::readFile(test::fixture("audit/heads.json"))))
                .array();
        std::array<std::vector<float>, headFolds> values;
        Folds folds;
        for (int fold = 0; fold < std::ssize(folds); ++fold) {
            std::ranges::copy(test::numbersIn(stored[fold]["points"]), std::back_inserter(values[fold]));
            std::ranges::copy(test::numbersIn(stored[fold]["labels"]),
                              std::back_inserter(folds[fold].labels));
            folds[fold].points.dimensions = 6;
            for (std::size_t first = 0; first < values[fold].size(); first += 6) {
                folds[fold].points.rows.push_back(&values[fold][first]);
            }
        }
        const auto heads = crossValidateHeads(folds, 3);
        for (int fold = 0; fold < std::ssize(folds); ++fold) {
            const LinearHead& head = heads[fold];
            const std::vector<float> logits = head.logitsOf(folds[fold].points, 0, 30);
            const std::vector<double> evidence =
                test::numbersIn(stored[fold]["evidence"][QString::number(head.shrinkage)]);
            const std::vector<double> priors = test::numbersIn(stored[fold]["log_priors"]);
            QCOMPARE(evidence.size(), 90);
            for (std::size_t cell = 0; cell < evidence.size(); ++cell) {
                const std::size_t first = cell - cell % 3;
                VERIFY_NEAR(logits[cell] - logits[first],
                            head.scale * (evidence[cell] - evidence[first]) + priors[cell % 3] - priors[0],
                            1e-3);
            }
        }
    }

    void aHeadOwesNothingToItsOwnFold() {
        const test::Clusters data(200, 12, 3, 1);
        Folds folds = foldsOf(data.points, [](std::size_t point) { return point % 3; });
        const auto before = crossValidateHeads(folds, 3);
        std::ranges::fill(folds[2].labels, 0);
        folds[2].points.rows[0] = folds[1].points.rows[0];
        const auto after = crossValidateHeads(folds, 3);
        QCOMPARE(after[2].weights, before[2].weights);
        QCOMPARE(after[2].biases, before[2].biases);
        QVERIFY(after[0].weights != before[0].weights);
    }

    void labelsThatMeanNothingGiveNoConfidence() {
        const test::Clusters data(150, 300, 1, 2);
        const Folds folds = foldsOf(data.points, [](std::size_t point) { return point % 2; });
        const std::vector<float> logits = crossValidateHeads(folds, 2)[0].logitsOf(folds[0].points, 0, 30);
        double confidence = 0;
        for (std::size_t cell = 0; cell < logits.size(); cell += 2) {
            confidence += 1 / (1 + std::exp(-std::abs(logits[cell] - logits[cell + 1]))) / 30;
        }
        QVERIFY2(confidence < 0.65, qPrintable(QString::number(confidence)));
    }

    void anEmptyFoldAndAClassOfOneAreSound() {
        const test::Clusters data(40, 8, 2, 3);
        Folds folds = foldsOf(data.points, [](std::size_t point) { return point == 0 ? 2 : point % 2; });
        folds[4] = {Points{8}, {}};
        const std::vector<float> logits = crossValidateHeads(folds, 4)[0].logitsOf(folds[0].points, 0, 8);
        for (std::size_t point = 1; point < 8; ++point) {
            const std::span row = std::span(logits).subspan(4 * point, 4);
            QCOMPARE(std::ranges::max_element(row) - row.begin(), folds[0].labels[point]);
            QVERIFY(std::ranges::all_of(row, [](float logit) { return std::abs(logit) < 1e3; }));
        }
    }
};

OODSCOPE_TEST(LinearHeadTest)

#include "linear_head_test.moc"
