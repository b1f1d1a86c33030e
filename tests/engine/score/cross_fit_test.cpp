#include "score/pool.h"
#include "tests/engine/score/made_up_outputs.h"
#include "tests/support/test_support.h"

#include <algorithm>

using namespace oodscope;
using namespace oodscope::test;

namespace {

bool allFinite(const std::vector<double>& values) {
    return !values.empty() && std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

} // namespace

class CrossFitTest : public QObject {
    Q_OBJECT

    /// Every fitted score gives finite values or a reason. Returns the ids of those that refused.
    static QStringList refusedOn(const MadeUpOutputs& outputs, const OutputRows& reference,
                                 const OutputRows& queries) {
        QStringList refused;
        for (const std::string_view id : scoresOfKind(ScoreKind::Fitted)) {
            const FitOutcome outcome = outputs.fit(id, reference);
            const bool isSound =
                outcome.score ? allFinite(outcome.score->valuesFor(queries)) &&
                                    (reference.rows.empty() || allFinite(outcome.score->valuesFor(reference)))
                              : outcome.refusal.ends_with('.');
            if (!isSound || !outcome.score) {
                refused << QString::fromUtf8(id) + (isSound ? "" : " is unsound");
            }
        }
        return refused;
    }

private slots:
    void aHundredImagesWith2048Features() {
        MadeUpOutputs outputs(10, 2048, 1);
        const OutputRows reference = outputs.draw(100);
        const OutputRows familiar = outputs.draw(20);
        const OutputRows strange = outputs.draw(20, 1.5);
        for (const char* id : {"auto", "mahalanobis", "mahalanobis_pp", "residual", "vim", "knn", "pnml"}) {
            const auto score = outputs.fit(id, reference).score;
            QVERIFY2(score, id);
            QVERIFY2(std::ranges::min(score->valuesFor(familiar)) >
                         std::ranges::max(score->valuesFor(strange)),
                     id);
        }
    }

    void oneImageClassesRuleOutOnlyTheClassConditionalScores() {
        MadeUpOutputs outputs(30, 16, 2);
        const OutputRows reference = outputs.draw(30);
        QCOMPARE(refusedOn(outputs, reference, outputs.draw(5)).join(' '),
                 "mahalanobis rmds mahalanobis_pp rmds_pp");
        VERIFY_CONTAINS(QString::fromStdString(outputs.fit("rmds", reference).refusal),
                        "30 of the 30 images");
    }

    void anEmptyReferenceLeavesTheScoresThatFitNothing() {
        MadeUpOutputs outputs(3, 16, 3);
        const QStringList refused = refusedOn(outputs, outputs.rowsOf({}), outputs.draw(5));
        QCOMPARE(refused.size(), std::ssize(scoresOfKind(ScoreKind::Fitted)) - 2);
        QVERIFY(!refused.contains("ash") && !refused.contains("scale") &&
                !refused.join(' ').contains("unsound"));
    }

    void tiedAndZeroFeaturesGiveNoNan() {
        for (const double level : {0.0, 1.0}) {
            MadeUpOutputs outputs(3, 16, 4);
            Pool pool{.images = outputs.rowsOf({}), .base = std::vector(40, -1.0)};
            while (pool.images.rows.size() < pool.base.size()) {
                pool.images.rows.push_back(outputs.addFeatures(std::vector(16, level), 0));
            }
            const QString refused = refusedOn(outputs, pool.images, outputs.draw(5)).join(' ');
            QVERIFY2(!refused.contains("unsound"), qPrintable(refused));
            for (const std::string_view id : scoresOfKind(ScoreKind::Pooled)) {
                for (const double value : scoreRegistry()[indexOfScore(id)]->pooled(pool).values) {
                    VERIFY_NEAR(value, -1, 1e-12);
                }
            }
        }
    }

    void trapAZeroFeatureHasNoDirection() {
        MadeUpOutputs outputs(3, 16, 5);
        const OutputRows zero = outputs.rowsOf({outputs.addFeatures(std::vector(16, 0.0), 0)});
        const OutputRows reference = outputs.draw(200);
        QCOMPARE(refusedOn(outputs, reference, zero), QStringList());
        VERIFY_NEAR(outputs.fit("knn", reference).score->valuesFor(zero).front(), -1, 1e-6);
    }

    void trapCopiesStayInOneFold() {
        MadeUpOutputs outputs(3, 16, 6);
        const OutputRows once = outputs.draw(60);
        OutputRows twice = once;
        twice.rows.insert(twice.rows.end(), once.rows.begin(), once.rows.end());
        std::ranges::shuffle(twice.rows, std::mt19937(1));
        for (const std::string_view id : scoresOfKind(ScoreKind::Fitted)) {
            QCOMPARE(outputs.fit(id, twice).score->valuesFor(once),
                     outputs.fit(id, once).score->valuesFor(once));
        }
        // With itself or its copy among the neighbours, an image would be at distance 0.
        QVERIFY(std::ranges::max(outputs.fit("knn", twice).score->valuesFor(twice)) < -1e-3);
    }

    void trapKIsFixedOnceForAllFolds() {
        // 200 images make k = 2, where a fold's 192 would make it 1.
        MadeUpOutputs outputs(3, 16, 7);
        const OutputRows reference = outputs.draw(200);
        const auto valuesAt = [&](double k) {
            return outputs.fit("knn", reference, {.neighbour = k}).score->valuesFor(reference);
        };
        QCOMPARE(valuesAt(0), valuesAt(2));
        QVERIFY(valuesAt(0) != valuesAt(1));
        VERIFY_CONTAINS(QString::fromStdString(outputs.fit("knn", reference, {.neighbour = 101}).refusal),
                        "at most 100");
    }
};
OODSCOPE_TEST(CrossFitTest)

#include "cross_fit_test.moc"
