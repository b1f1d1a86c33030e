#include "score/decomposition.h"
#include "score/registry.h"
#include "tests/support/test_support.h"

#include <numeric>
#include <random>

using namespace oodscope;

namespace {

double scoreOf(std::string_view id, const ImageOutputs& outputs) {
    ScoreInput input;
    input.assign(outputs);
    return scoreRegistry()[indexOfScore(id)]->score(input, {});
}

double scoreOf(std::string_view id, const std::vector<float>& logits) {
    return scoreOf(id, ImageOutputs{.logits = logits});
}

} // namespace

class ScoresTest : public QObject {
    Q_OBJECT

private slots:
    void genKeepsItsDigitsWhenSoftmaxSaturates() {
        VERIFY_NEAR(scoreOf("gen", std::vector<float>{2, 1, 0}), -2.483842887, 1e-9);
        VERIFY_NEAR(scoreOf("gen", std::vector<float>{20, 0, 0}), -0.415719331, 1e-9);
        VERIFY_NEAR(scoreOf("gen", std::vector<float>{120, 0, 0}), -1.887362846e-5, 1e-14);
    }

    void mspRanksImagesWhoseProbabilityRoundsToOne() {
        VERIFY_NEAR(scoreOf("msp", std::vector<float>{0, 900}), 900, 1e-12);
        VERIFY_NEAR(scoreOf("msp", std::vector<float>{901, 0, 0}), 901 - std::log(2), 1e-12);
    }

    void scoresMatchTheirFormulasWrittenNaively() {
        std::mt19937 random(1);
        for (const std::size_t classes : {2, 3, 10, 99, 100, 101, 102, 1000}) {
            std::vector<float> logits(classes);
            std::ranges::generate(logits, [&] { return std::normal_distribution<float>(0, 3)(random); });
            std::vector<long double> p(classes);
            std::ranges::transform(logits, p.begin(), [](long double logit) { return std::exp(logit); });
            const long double total = std::accumulate(p.begin(), p.end(), 0.0L);
            std::ranges::sort(p, std::greater{});
            long double entropy = 0;
            long double gen = 0;
            for (std::size_t k = 0; k < classes; ++k) {
                p[k] /= total;
                entropy += p[k] * std::log(p[k]);
                gen -= k < 100 ? std::pow(p[k] * (1 - p[k]), 0.1L) : 0;
            }
            VERIFY_NEAR(scoreOf("msp", logits), std::log(p[0] / (1 - p[0])), 1e-9);
            VERIFY_NEAR(scoreOf("maxlogit", logits), std::ranges::max(logits), 0);
            VERIFY_NEAR(scoreOf("energy", logits), std::log(total), 1e-9);
            VERIFY_NEAR(scoreOf("entropy", logits), entropy, 1e-9);
            VERIFY_NEAR(scoreOf("gen", logits), gen, 1e-9);
            QCOMPARE(scoreOf("auto", logits), scoreOf("gen", logits));
        }
    }

    void parametersEnterTheirFormulas() {
        const std::vector<float> row{2, 1, 0, 3, 4};
        ScoreInput input;
        input.assign(OutputLayout{.classes = 3, .features = 2}.split(row));
        const auto scoreWith = [&](std::string_view id, const ScoreSettings& settings) {
            return scoreRegistry()[indexOfScore(id)]->score(input, settings);
        };
        const double p = std::exp(2) / (std::exp(2) + std::exp(1) + 1);
        VERIFY_NEAR(scoreWith("gen", {.genGamma = 0.5, .genClasses = 1}), -std::sqrt(p * (1 - p)), 1e-12);
        VERIFY_NEAR(scoreWith("energy", {.energyTemperature = 2}),
                    2 * std::log(std::exp(1) + std::exp(0.5) + 1), 1e-12);
        VERIFY_NEAR(scoreWith("gradnorm", {}), 7 * 2 * (3 * p - 1), 1e-12);
    }

    void extremeLogitsGiveFiniteScores() {
        for (const std::vector<float>& logits :
             {std::vector<float>{0, 0, 0}, {3e38F, -3e38F, 0}, {-3e38F, -3e38F}}) {
            for (const char* id : {"msp", "maxlogit", "energy", "entropy", "gen"}) {
                QVERIFY2(std::isfinite(scoreOf(id, logits)), id);
            }
        }
    }

    void aTrainedHeadGivesItsOwnTerms() {
        const std::vector<float> row{1, 3, 9, 9, 0.25F, 0.75F, 0.25F};
        const ImageOutputs outputs = OutputLayout{.classes = 2, .features = 2, .decomposed = true}.split(row);
        QCOMPARE(scoreOf("deconf_h", outputs), 0.75);
        QCOMPARE(scoreOf("deconf_g", outputs), 0.25);
        QCOMPARE(scoreOf("auto", outputs), 0.75);
        QCOMPARE(Quotient::of(outputs)->h(0), 0.25);
    }

    void aLinearHeadFactorsByTheFeaturesLength() {
        const OutputLayout layout{.classes = 2, .features = 2};
        const std::vector<float> row{10, -5, 3, 4};
        QCOMPARE(Quotient::of(layout.split(row))->g(), 0.2);
        QCOMPARE(Quotient::of(layout.split(row))->h(0), 2.0);
        const std::vector<float> zeroFeature{10, -5, 0, 0};
        QCOMPARE(Quotient::of(layout.split(zeroFeature))->g(), 1.0);
        QVERIFY(!Quotient::of({.logits = row}));
    }
};
OODSCOPE_TEST(ScoresTest)

#include "scores_test.moc"
