#include "model/executor.h"
#include "model/halving_batches.h"

#include <ATen/ops/arange.h>

#include "tests/support/test_support.h"

using namespace oodscope;

class HalvingBatchesTest : public QObject {
    Q_OBJECT

private slots:
    void aFullDeviceGivesTheSameRowsFromSmallerPieces() {
        const at::Tensor pixels = at::arange(60).view({20, 3});
        std::int64_t room = 6;
        std::vector<std::int64_t> tried;
        const auto compute = [&](const at::Tensor& part) {
            tried.push_back(part.size(0));
            if (part.size(0) > room) {
                throw std::runtime_error("CUDA out of memory. Tried to allocate 2.00 GiB");
            }
            return part.mul(2);
        };
        HalvingBatches run(compute, 20, 2);
        QVERIFY(run(pixels).equal(pixels.mul(2)));
        QVERIFY(run(pixels).equal(pixels.mul(2)));
        QCOMPARE(tried, (std::vector<std::int64_t>{20, 10, 5, 5, 5, 5, 5, 5, 5, 5}));
        room = 1;
        QVERIFY_THROWS_EXCEPTION(DeviceOutOfMemory, run(pixels));
        QCOMPARE(tried.back(), 2);
    }

    void otherFaultsAreNotRetried() {
        HalvingBatches run([](const at::Tensor&) -> at::Tensor { throw std::runtime_error("a wrong shape"); },
                           4, 1);
        QCOMPARE(test::messageOf([&] { run(at::arange(4)); }), "a wrong shape");
    }
};
OODSCOPE_TEST(HalvingBatchesTest)

#include "halving_batches_test.moc"
