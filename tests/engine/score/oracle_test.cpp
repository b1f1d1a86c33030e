#include "score/pool.h"
#include "tests/engine/metrics/fixture_cases.h"
#include "tests/engine/score/made_up_outputs.h"

using namespace oodscope;
using namespace oodscope::test;

namespace {

struct Case {
    explicit Case(const QJsonObject& json) : outputs(numbersIn(json["weight"]), numbersIn(json["bias"])) {
        fit = rowsOf(numbersIn(json["fit"]), numbersIn(json["labels"]));
        queries = rowsOf(numbersIn(json["queries"]), {});
    }

    OutputRows rowsOf(const std::vector<double>& values, const std::vector<double>& labels) {
        OutputRows rows{outputs.layout()};
        const auto width = static_cast<std::ptrdiff_t>(outputs.layout().rowWidth());
        for (auto row = values.begin(); row != values.end(); row += width) {
            rows.rows.push_back(
                outputs.add({row, row + width},
                            labels.empty() ? 0 : static_cast<std::int32_t>(labels[rows.rows.size()])));
        }
        return rows;
    }

    MadeUpOutputs outputs;
    OutputRows fit;
    OutputRows queries;
};

/// The largest difference, as a share of the range of the expected values.
double gapBetween(const std::vector<double>& ours, const QJsonValue& expected) {
    const std::vector<double> theirs = numbersIn(expected);
    if (ours.size() != theirs.size() || ours.empty()) {
        return HUGE_VAL;
    }
    double gap = 0;
    for (std::size_t index = 0; index < ours.size(); ++index) {
        gap = std::max(gap, std::abs(ours[index] - theirs[index]));
    }
    return gap / (std::ranges::max(theirs) - std::ranges::min(theirs));
}

} // namespace

// Against tests/generators/score_fixtures.py.
class ScoreOracleTest : public QObject {
    Q_OBJECT

private slots:
    void fittedScores_data() { addCases("scores/fitted.json"); }
    void fittedScores() {
        QFETCH(QJsonObject, expected);
        const Case data(expected);
        for (const std::string_view id : scoresOfKind(ScoreKind::Fitted)) {
            const FitOutcome fitted = data.outputs.fit(id, data.fit);
            QVERIFY2(fitted.score, fitted.refusal.c_str());
            const QString name = QString::fromUtf8(id);
            const double gap =
                gapBetween(fitted.score->valuesFor(data.queries), expected.value("scores")[name]);
            QVERIFY2(gap < 2e-5, qPrintable(name + " is off by " + QString::number(gap)));
            if (const QJsonValue heldOut = expected.value("held_out")[name]; heldOut.isArray()) {
                VERIFY_NEAR(gapBetween(fitted.score->valuesFor(data.fit), heldOut), 0, 2e-5);
            }
        }
    }

    void pooledScores_data() { addCases("scores/fitted.json"); }
    void pooledScores() {
        QFETCH(QJsonObject, expected);
        const Case data(expected);
        Pool pool{.images = data.fit};
        pool.images.rows.insert(pool.images.rows.end(), data.queries.rows.begin(), data.queries.rows.end());
        ScoreInput input;
        for (std::size_t index = 0; index < pool.images.rows.size(); ++index) {
            input.assign(pool.images.at(index));
            pool.base.push_back(scoreRegistry()[indexOfScore("gen")]->score(input, {}));
        }
        for (const std::string_view id : scoresOfKind(ScoreKind::Pooled)) {
            const PoolScores scores = scoreRegistry()[indexOfScore(id)]->pooled(pool);
            const QString name = QString::fromUtf8(id);
            const double gap = gapBetween(scores.values, expected.value("pooled")[name]);
            QVERIFY2(gap < 2e-5, qPrintable(name + " is off by " + QString::number(gap)));
            QCOMPARE(scores.note.find("too few") != std::string::npos,
                     pool.base.size() <= pool.images.layout.features);
        }
    }
};
OODSCOPE_TEST(ScoreOracleTest)

#include "oracle_test.moc"
