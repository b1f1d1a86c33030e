#include "model/eager_layers.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/randn.h>

#include "tests/engine/train/oracle.h"

using namespace oodscope;

class FastOperatorsTest : public QObject {
    Q_OBJECT

private slots:
    void aLayerOfAnyShapeMatchesAtenInDouble() {
        std::mt19937 random(3);
        const at::Generator generator = at::detail::createCPUGenerator(3);
        const auto upTo = [&](std::int64_t most) { return 1 + static_cast<std::int64_t>(random() % most); };
        for (int trial = 0; trial < 24; ++trial) {
            // Two in three have the channels that Winograd's method needs.
            const auto channels = [&] { return trial % 3 == 0 ? upTo(40) : 16 * upTo(3); };
            const Shape in{1 + upTo(9), channels(), 3 + upTo(22), 3 + upTo(22)};
            const Shape out{in[0], channels(), in[2], in[3]};
            Weights ours;
            Weights exact;
            for (const auto& [name, shape] : std::map<std::string, Shape>{{"x", in},
                                                                          {"added", out},
                                                                          {"c.weight", {out[1], in[1], 3, 3}},
                                                                          {"n.weight", {out[1]}},
                                                                          {"n.bias", {out[1]}},
                                                                          {"n.running_mean", {out[1]}},
                                                                          {"n.running_var", {out[1]}}}) {
                const bool learns = !name.starts_with("n.running");
                ours[name] = at::randn(shape, generator).add(name == "x" ? 3 : 0).requires_grad_(learns);
                exact[name] = ours[name].detach().to(at::kDouble).requires_grad_(learns);
            }
            const bool adds = trial % 2 == 0;
            const bool relu = trial % 4 < 2;
            const Convolution layer{.name = "c",
                                    .norm = Norm{"n"},
                                    .add = adds ? std::optional<Slot>(0) : std::nullopt,
                                    .activation = relu ? Activation::Relu : Activation::None};
            const at::Tensor actual =
                runLayer(layer, std::array{ours["x"], ours["added"]}, ours, Mode::Training);
            at::Tensor expected = at::batch_norm(at::conv2d(exact["x"], exact["c.weight"], {}, 1, 1),
                                                 exact["n.weight"], exact["n.bias"], exact["n.running_mean"],
                                                 exact["n.running_var"], true, 0.1, 1e-5, false);
            expected = adds ? expected.add(exact["added"]) : expected;
            // Rounding decides a ReLU's side near 0, so those places send no gradient.
            const at::Tensor gradient = at::randn(out, generator).mul(expected.abs().gt(1e-3));
            expected = relu ? expected.relu() : expected;
            VERIFY_NEAR(test::relativeError(actual, expected), 0, 2e-5);
            actual.backward(gradient);
            expected.backward(gradient.to(at::kDouble));
            for (const auto& [name, tensor] : exact) {
                if (!tensor.requires_grad()) {
                    VERIFY_NEAR(test::relativeError(ours[name], tensor), 0, 2e-5);
                } else if (adds || name != "added") {
                    VERIFY_NEAR(test::relativeError(ours[name].grad(), tensor.grad()), 0, 2e-4);
                }
            }
        }
    }
};
OODSCOPE_TEST(FastOperatorsTest)

#include "fast_operators_test.moc"
