#include "model/native_executor.h"
#include "model/precisions.h"
#include "model/recognise.h"
#include "model/threads.h"
#include "tests/engine/model/seeded_networks.h"
#include "tests/support/test_support.h"

#include <cstring>

using namespace oodscope;

namespace {

using Rows = std::vector<std::vector<float>>;

/// Of each of the two images, from the first place of a batch in which they take turns.
Rows rowsOf(Lane& lane, const at::Tensor& images) {
    const std::size_t bytes = images[0].nbytes();
    const std::size_t batch = lane.pixels().size() / bytes;
    Rows rows(2);
    for (std::size_t turn = 0; turn < 2; ++turn) {
        for (std::size_t place = 0; place < batch; ++place) {
            std::memcpy(&lane.pixels()[place * bytes], images[(place + turn) % 2].data_ptr(), bytes);
        }
        const std::span<const float> row = lane.run();
        rows[turn].assign(row.begin(), row.begin() + std::ssize(row) / static_cast<std::ptrdiff_t>(batch));
    }
    return rows;
}

double errorOf(const Rows& rows, const Rows& exact) {
    double error = 0;
    double size = 0;
    for (std::size_t image = 0; image < exact.size(); ++image) {
        for (std::size_t index = 0; index < exact[image].size(); ++index) {
            error += std::pow(rows[image][index] - exact[image][index], 2);
            size += std::pow(exact[image][index], 2);
        }
    }
    return std::sqrt(error / size);
}

/// FamiliesTest holds its fp32 rows to those of the makers' code.
struct Subject {
    NativeModel model;
    Preprocessing preprocessing;
    Runnable runnable;
    at::Tensor images;
    Rows exact;

    explicit Subject(const QJsonObject& network)
        : model(recognise(test::seededWeights(network), test::statedFor(network)).model),
          preprocessing{.size = {network["size"][1].toInt(), network["size"][0].toInt()},
                        .mean = {0.5, 0.5, 0.5},
                        .std = {0.5, 0.5, 0.5}},
          runnable(makeRunnable(model, preprocessing, c10::kCPU)),
          images(test::seededImages(preprocessing.size.height, preprocessing.size.width)),
          exact(rowsOf(*runnable.executor->openSingleLane(), images)) {}

    /// What rounding its weights alone to 8 bits does. Some seeded networks magnify any error a hundredfold.
    double sensitivity() const {
        NativeModel rounded = model;
        for (auto& [name, tensor] : rounded.weights) {
            tensor = tensor.to(at::kBFloat16).to(at::kFloat);
        }
        return errorOf(
            rowsOf(*makeRunnable(rounded, preprocessing, c10::kCPU).executor->openSingleLane(), images),
            exact);
    }
};

} // namespace

class PrecisionTest : public QObject {
    Q_OBJECT

private slots:
    void bothStayNearFp32_data() {
        QTest::addColumn<QJsonObject>("network");
        for (const QString& name : test::seededNetworks().keys()) {
            QTest::newRow(qPrintable(name)) << test::seededNetworks()[name].toObject();
        }
    }

    void bothStayNearFp32() {
        QFETCH(const QJsonObject, network);
        const ThreadLimit oneThread(1);
        const Subject subject(network);
        const double sensitivity = subject.sensitivity();
        const Precisions& precisions = *subject.runnable.precisions;

        // The product offers bf16 only on a GPU, where it runs this same program.
        VERIFY_CONTAINS(QString::fromStdString(precisions.obstacleTo(NumberFormat::Bf16)), "CUDA");
        const auto halved = precisions.executorIn(NumberFormat::Bf16, {});
        const double halvedError = errorOf(rowsOf(*halved->openSingleLane(), subject.images), subject.exact);
        QVERIFY2(halvedError > 1e-5 && halvedError < 5 * sensitivity,
                 qPrintable(QString::number(halvedError / sensitivity)));

        if (const std::string obstacle = precisions.obstacleTo(NumberFormat::Int8); !obstacle.empty()) {
            QSKIP(obstacle.c_str());
        }
        std::vector<float> ranges =
            precisions.rangesFrom(rowsOf(*precisions.observer()->openSingleLane(), subject.images));
        const auto bytes = precisions.executorIn(NumberFormat::Int8, ranges);
        const double error = errorOf(rowsOf(*bytes->openLane(), subject.images), subject.exact);
        QVERIFY2(error > 1e-5 && error < 15 * sensitivity, qPrintable(QString::number(error / sensitivity)));

        ranges.pop_back();
        VERIFY_CONTAINS(test::messageOf([&] { precisions.executorIn(NumberFormat::Int8, ranges); }),
                        "not those of this network");
    }
};

OODSCOPE_TEST(PrecisionTest)

#include "precision_test.moc"
