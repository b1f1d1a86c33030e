#include "core/check_images.h"
#include "model/detector/detr_reader.h"
#include "model/detector/native_detector.h"
#include "model/files/native_model.h"
#include "model/files/stored_weights.h"
#include "train/assignment.h"
#include "train/box_losses.h"

#include <ATen/ops/empty.h>
#include <torch/csrc/autograd/autograd.h>

#include "tests/support/test_support.h"

#include <numeric>
#include <random>

using namespace oodscope;
using namespace oodscope::test;

namespace {

Weights tensorsIn(const char* name) {
    return weightsFrom(readModelFile(fixture("detectors") / name).weights);
}

double gap(const at::Tensor& one, const at::Tensor& other) {
    return one.sizes() == other.sizes() ? one.sub(other).abs().max().item<double>() : HUGE_VAL;
}

const StatedNetwork twoHeads{.kind = "detr", .attentionHeads = 2};

} // namespace

class DetrTest : public QObject {
    Q_OBJECT

private slots:
    void matchesTransformersAtEveryLayer() {
        const at::Tensor pixels = at::empty({1, 70, 100, 3}, at::kByte);
        drawCheckImage(1, {100, 70}, {pixels.data_ptr<std::uint8_t>(), pixels.nbytes()});
        const at::Tensor input = pixels.permute({0, 3, 1, 2}).div(255);
        const Detr detr = *recogniseDetr(tensorsIn("detr/model.safetensors"),
                                         readHubConfig(fixture("detectors/detr"))->network);
        const PlacedDetr placed(detr, c10::kCPU);
        const Weights expected = tensorsIn("expected.safetensors");
        for (const at::Tensor& map : {runBackbone(detr, input), placed.openBackbone()(input, {})}) {
            const QueryOutputs outputs = decode(detr, encode(detr, map));
            VERIFY_NEAR(gap(outputs.logits, expected.at("logits")), 0, 1e-4);
            VERIFY_NEAR(gap(outputs.boxes, expected.at("boxes")), 0, 1e-5);
        }
    }

    void refusesTensorsThatDoNotFit() {
        const Weights whole = tensorsIn("detr/model.safetensors");
        const auto refusal = [&](const std::function<void(Weights&)>& spoil) {
            Weights weights = whole;
            spoil(weights);
            return messageOf([&] { recogniseDetr(weights, twoHeads); });
        };
        QCOMPARE(refusal([](Weights&) {}), "");
        VERIFY_CONTAINS(
            refusal([](Weights& all) { all.erase("model.decoder.layers.1.encoder_attn.v_proj.bias"); }),
            "decoder.layers.1.encoder_attn.v_proj.bias is missing");
        VERIFY_CONTAINS(
            refusal([](Weights& all) { all["model.encoder.layernorm.weight"] = at::empty({16}); }),
            "has no place");
        VERIFY_CONTAINS(refusal([](Weights& all) { all["bbox_predictor.layers.2.bias"] = at::empty({5}); }),
                        "[5] in place of [4]");
        VERIFY_CONTAINS(
            messageOf([&] { recogniseDetr(whole, {.kind = "detr", .obstacle = "a dilated backbone"}); }),
            "dilated");
    }

    void lossesAndGradientsMatchPyTorch_data() {
        QTest::addColumn<double>("modulation");
        QTest::addColumn<double>("mixing");
        QTest::newRow("plain") << 0.0 << 0.0;
        QTest::newRow("modulated") << 1.0 << 0.0;
        QTest::newRow("mixed") << 0.0 << 0.5;
        QTest::newRow("both") << 1.0 << 0.5;
    }
    void lossesAndGradientsMatchPyTorch() {
        QFETCH(double, modulation);
        QFETCH(double, mixing);
        const Weights given = tensorsIn("losses.safetensors");
        const at::Tensor logits = given.at("logits").to(at::kDouble).requires_grad_();
        const at::Tensor boxes = given.at("boxes").to(at::kDouble).requires_grad_();
        std::vector<QueryOutputs> outputs;
        std::vector<BoxTargets> targets;
        for (int image = 0; image < 4; ++image) {
            outputs.push_back({logits[image], boxes[image]});
            targets.push_back({given.at("classes." + std::to_string(image)).to(at::kLong),
                               given.at("truth." + std::to_string(image)).to(at::kDouble)});
        }
        const at::Tensor loss =
            boxLossOf(outputs, targets, {.modulation = modulation, .logitMixing = mixing}).total;
        const std::vector<at::Tensor> gradients = torch::autograd::grad({loss}, {logits, boxes});
        const std::string name = QTest::currentDataTag();
        VERIFY_NEAR(loss.item<double>(), given.at(name + ".loss").item<double>(), 1e-5);
        VERIFY_NEAR(gap(gradients[0], given.at(name + ".logits")), 0, 1e-6);
        VERIFY_NEAR(gap(gradients[1], given.at(name + ".boxes")), 0, 1e-6);
    }

    void theAssignmentIsTheCheapestOfAll() {
        std::mt19937 random(1);
        for (int round = 0; round < 300; ++round) {
            const auto rows = static_cast<std::int64_t>(random() % 7);
            const auto columns = static_cast<std::int64_t>(random() % 7);
            std::vector<double> costs(rows * columns);
            std::ranges::generate(costs, [&] { return static_cast<double>(random() % 9) - 4; });
            std::vector<std::int64_t> order(std::max(rows, columns));
            std::iota(order.begin(), order.end(), 0);
            double least = HUGE_VAL;
            do {
                double sum = 0;
                for (std::int64_t row = 0; row < rows; ++row) {
                    sum += order[row] < columns ? costs[row * columns + order[row]] : 0;
                }
                least = std::min(least, sum);
            } while (std::ranges::next_permutation(order).found);

            const Assignment pairs = assignCheapest(costs, rows, columns);
            QCOMPARE(std::ssize(std::set(pairs.rows.begin(), pairs.rows.end())), std::min(rows, columns));
            QCOMPARE(std::set(pairs.columns.begin(), pairs.columns.end()).size(), pairs.rows.size());
            for (std::size_t pair = 0; pair < pairs.rows.size(); ++pair) {
                least -= costs[pairs.rows[pair] * columns + pairs.columns[pair]];
            }
            QCOMPARE(least, 0.0);
        }
    }
};

OODSCOPE_TEST(DetrTest)

#include "detr_test.moc"
