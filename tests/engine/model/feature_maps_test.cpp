#include "core/error.h"
#include "model/eager.h"
#include "model/onednn/feature_maps.h"
#include "tests/device/realistic_model.h"
#include "tests/support/test_support.h"

using namespace oodscope;

class FeatureMapsTest : public QObject {
    Q_OBJECT

private slots:
    void plansOfManySizesShareTheirKernels() {
        const ResNetSpec spec = namedResNet("resnet8", standardHead(HeadKind::Linear, 10));
        NativeModel model = withNormsFolded(test::realisticModel(spec, usualPreprocessing({32, 32})));
        model.network.layers.pop_back();
        const auto open = compileForAnySize(model);
        std::array threads{open(), open()};
        // More sizes than are kept, on both sides of where Winograd's method starts, and each met twice.
        for (int turn = 0; turn < 44; ++turn) {
            const PixelSize size{7 + turn / 2 % 11 * 7, 61 - turn / 2 % 11 * 5};
            const at::Tensor input = test::madeUpImages(1, size, turn).permute({0, 3, 1, 2}).div(128).sub(1);
            const at::Tensor expected =
                forwardLayers(model, input, 0, model.network.layers.size(), Mode::Inference);
            const at::Tensor found = threads.at(turn % 2)(input, {});
            QVERIFY(found.size(2) > 1 && found.sizes() == expected.sizes() &&
                    found.allclose(expected, 1e-4, 1e-4));
        }
        std::stop_source stopped;
        stopped.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, threads[0](at::rand({1, 3, 9, 9}), stopped.get_token()));
    }
};

OODSCOPE_TEST(FeatureMapsTest)

#include "feature_maps_test.moc"
