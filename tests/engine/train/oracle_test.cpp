#include "model/native_executor.h"
#include "model/threads.h"
#include "score/methods.h"
#include "train/objective.h"
#include "train/trainer.h"

#include "tests/engine/train/oracle.h"

using namespace oodscope;
using namespace oodscope::test;

class TrainingOracleTest : public QObject {
    Q_OBJECT

private slots:
    void eachLossAndItsGradientMatchPyTorch_data() {
        QTest::addColumn<int>("loss");
        for (const char* head : {"fc", "deconf_i", "deconf_c", "deconf_e", "proser", "evidence_softplus"}) {
            QTest::newRow(head) << static_cast<int>(EvidenceLoss::SquaredError);
        }
        QTest::newRow("evidence_relu") << static_cast<int>(EvidenceLoss::Log);
        QTest::newRow("evidence_exp") << static_cast<int>(EvidenceLoss::Digamma);
    }

    void eachLossAndItsGradientMatchPyTorch() {
        QFETCH(const int, loss);
        const std::string head = QTest::currentDataTag();
        const Weights gradients = oracleTensors(head + "/gradient/");
        for (const int threads : {1, 2}) {
            const ThreadLimit limit(threads);
            const NativeModel model = oracleModel(head);
            for (const auto& [name, gradient] : gradients) {
                model.weights.at(name).requires_grad_();
            }
            const Recipe recipe{.head = model.network.head.kind,
                                .plainShare = 0,
                                .placeholderWeight = 0.7,
                                .mixWeight = 0.3,
                                .evidenceLoss = static_cast<EvidenceLoss>(loss)};
            const TrainingBatch batch{oracleImages(), {0, 5, 2}, {0.25, 0.5, 0.875}};
            const at::Tensor input = inputOf(batch.images.pixels, batch.images.size,
                                             Normaliser(oraclePreprocessing, 3, c10::kCPU), c10::kCPU);
            const at::Tensor actual = lossOf(model, input, batch, recipe, 3.5).loss;
            VERIFY_NEAR(relativeError(actual, oracleTensors(head + "/loss").at("")), 0, 2e-5);
            actual.backward();
            for (const auto& [name, expected] : gradients) {
                // BatchNorm takes this bias out again, so its gradient is rounding alone.
                const double error = relativeError(model.weights.at(name).grad(), expected,
                                                   name == "deconf_g.linear.bias" ? 10 : 1e-3);
                QVERIFY2(error < 5e-4, (name + " is off by " + std::to_string(error)).c_str());
            }
        }
    }

    void theNewHeadsScoreAsInPyTorch() {
        for (const std::string head : {"proser", "evidence_softplus", "evidence_relu", "evidence_exp"}) {
            const NativeModel model = oracleModel(head);
            const Weights expected = oracleTensors(head + "/outputs/");
            const Runnable runnable = makeRunnable(model, oraclePreprocessing, c10::kCPU);
            const auto lane = runnable.executor->openLane();
            const TrainingImages images = oracleImages();
            std::ranges::copy(images.pixels, lane->pixels().begin());
            const std::span<const float> rows = lane->run();
            const OutputLayout layout = model.network.layout();
            for (std::int64_t image = 0; image < std::ssize(images.labels); ++image) {
                ScoreInput input;
                input.assign(layout.split(rows.subspan(image * layout.rowWidth(), layout.rowWidth())));
                VERIFY_NEAR((head == "proser" ? proserScore : evidentialScore).score(input, {}),
                            expected.at("score")[image].item<double>(), 1e-5);
                for (std::int64_t k = 0; k < std::ssize(input.logProbabilities); ++k) {
                    VERIFY_NEAR(std::exp(input.logProbabilities[k]),
                                expected.at("probabilities")[image][k].item<double>(), 1e-5);
                }
            }
        }
    }

    void threeStepsMatchPyTorch_data() {
        QTest::addColumn<Recipe>("recipe");
        QTest::newRow("sgd") << Recipe{
            .head = HeadKind::DeConfI, .weightDecay = 0.05, .longestGradient = 0.5};
        QTest::newRow("adamw") << Recipe{
            .optimiser = Optimiser::AdamW, .learningRate = 0.001, .weightDecay = 0.5};
    }

    void threeStepsMatchPyTorch() {
        QFETCH(Recipe, recipe);
        recipe.epochs = 5;
        recipe.shift = 0;
        recipe.mirrors = false;
        const NativeModel start = oracleModel(isDeConf(recipe.head) ? "deconf_i" : "fc");
        const TrainingImages images = oracleImages();
        Trainer trainer(start.network, {start.weights}, images, oraclePreprocessing, recipe, c10::kCPU);
        for (int epoch = 0; epoch < 3; ++epoch) {
            trainer.step();
            trainer.finishEpoch({}, {});
        }
        const Weights reached = trainer.state().weights;
        for (const auto& [name, expected] : oracleTensors(std::string(QTest::currentDataTag()) + "/end/")) {
            const at::Tensor& before = start.weights.at(name);
            const double error = relativeError(reached.at(name).sub(before), expected.sub(before));
            QVERIFY2(error < 0.01, (name + "'s change is off by " + std::to_string(error)).c_str());
        }
    }
};
OODSCOPE_TEST(TrainingOracleTest)

#include "oracle_test.moc"
