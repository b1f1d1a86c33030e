#include "formats/model_file.h"
#include "formats/safetensors.h"
#include "pipeline/session.h"
#include "tests/support/test_support.h"

#include <QImage>

#include <cstring>
#include <ranges>
#include <set>

using namespace oodscope;
using namespace oodscope::test;
namespace fs = std::filesystem;

// A published ResNet-20, which takes ImageNet's mean and std, is shown images that have been changed so that
// another preprocessing is the right one.
class PreprocessingCheckTest : public QObject {
    Q_OBJECT

    static SnapshotPtr checkedOn(const fs::path& folder, Role role, const PreprocessingChoices& stated = {}) {
        Session session;
        session.openModel({.path = realData("cifar/resnet20.th"), .preprocessing = stated});
        session.addSet(folder, role);
        return session.wait();
    }

    static void writeChanged(const fs::path& target, bool keepsFolders,
                             const std::function<QImage(QImage)>& change) {
        for (const fs::path& folder : fs::directory_iterator(realData("cifar/cifar10-test"))) {
            const fs::path place = keepsFolders ? target / folder.filename() : target;
            fs::create_directories(place);
            const std::set<fs::path> files(fs::directory_iterator(folder), {});
            for (const fs::path& file : files | std::views::take(40)) {
                change(QImage(QString::fromStdString(file.string())).convertToFormat(QImage::Format_RGB888))
                    .save(QString::fromStdString((place / file.filename()).string()));
            }
        }
    }

    static std::vector<float> floatsOf(const StoredTensor& tensor) {
        std::vector<float> values(tensor.bytes.size() / sizeof(float));
        std::memcpy(values.data(), tensor.bytes.data(), tensor.bytes.size());
        return values;
    }

    static QString accountIn(const SnapshotPtr& snapshot) {
        return QString::fromStdString(snapshot->model->preprocessingCheck);
    }

private slots:
    void init() { REQUIRE_REAL_DATA(); }

    void aRightGuessIsBorneOut() {
        const SnapshotPtr snapshot = checkedOn(realData("cifar/cifar10-test"), Role::Id);
        QCOMPARE(snapshot->sets[0].calibration->accuracy, 0.9173);
        QCOMPARE(snapshot->model->preprocessingOrigin, PreprocessingOrigin::Checked);
        VERIFY_CONTAINS(accountIn(snapshot), "suit the first BatchNorm");
    }

    void foreignImagesChangeNothing() {
        const SnapshotPtr audited = checkedOn(realData("cifar/mnist"), Role::Audit);
        QCOMPARE(audited->model->preprocessing, usualPreprocessing({32, 32}));
        QCOMPARE(audited->model->preprocessingOrigin, PreprocessingOrigin::Guessed);
        VERIFY_CONTAINS(accountIn(audited), "No usual mean and std");
        QCOMPARE(accountIn(checkedOn(realData("cifar/cifar100"), Role::Ood)), "");
    }

    void labelsFindTheChannelOrderUnlessItIsStated() {
        const ScratchFolder folder;
        writeChanged(folder.path(), true, [](const QImage& image) { return image.rgbSwapped(); });
        const SnapshotPtr found = checkedOn(folder.path(), Role::Id);
        QVERIFY2(found->model->preprocessing.bgr, qPrintable(accountIn(found)));
        QVERIFY(found->sets[0].calibration->accuracy > 0.88);
        QVERIFY(!checkedOn(folder.path(), Role::Id, {.bgr = false})->model->preprocessing.bgr);
    }

    void labelsThatAreNotTheModelsChangeNothing() {
        // Nine in ten have one label, which a broken model that always names that class would get right.
        const ScratchFolder folder;
        writeChanged(folder / "3", false, std::identity{});
        fs::create_directory(folder / "8");
        const std::set<fs::path> files(fs::directory_iterator(folder / "3"), {});
        for (const fs::path& file : files | std::views::take(40)) {
            fs::rename(file, folder / "8" / file.filename());
        }
        const SnapshotPtr snapshot = checkedOn(folder.path(), Role::Id);
        QCOMPARE(snapshot->model->preprocessing, usualPreprocessing({32, 32}));
        QCOMPARE(snapshot->model->preprocessingOrigin, PreprocessingOrigin::Guessed);
    }

    void labelsFindAStretch() {
        const ScratchFolder folder;
        writeChanged(folder.path(), true, [](const QImage& image) { return image.scaled(64, 32); });
        QCOMPARE(checkedOn(folder.path(), Role::Audit)->model->preprocessing.resize, Resize::Stretch);
    }

    void theFirstNormFindsTheScaleWithNoLabels() {
        // The same function for inputs from −1 to 1, as if it had been trained on those.
        const ScratchFolder folder;
        TensorFile weights = readModelFile(realData("cifar/resnet20.th")).weights;
        std::vector<float> kernel = floatsOf(weights.tensors.at("module.conv1.weight"));
        std::vector<float> mean = floatsOf(weights.tensors.at("module.bn1.running_mean"));
        const Preprocessing original;
        for (std::size_t index = 0; index < kernel.size(); ++index) {
            const std::size_t channel = index / 9 % 3;
            mean[index / 27] -=
                static_cast<float>(kernel[index] * (0.5 - original.mean[channel]) / original.std[channel]);
            kernel[index] *= static_cast<float>(0.5 / original.std[channel]);
        }
        weights.tensors.at("module.conv1.weight").bytes = std::as_bytes(std::span(kernel));
        weights.tensors.at("module.bn1.running_mean").bytes = std::as_bytes(std::span(mean));
        writeSafetensors(folder / "half.safetensors", weights);
        writeChanged(folder / "flat", false, std::identity{});

        Session session;
        session.openModel({.path = folder / "half.safetensors"});
        session.addSet(folder / "flat", Role::Audit);
        const SnapshotPtr snapshot = session.wait();
        QCOMPARE(snapshot->model->preprocessing.std, (ChannelValues{0.5, 0.5, 0.5}));
        VERIFY_CONTAINS(accountIn(snapshot), "takes a mean and std of 0.5");
    }
};
OODSCOPE_TEST(PreprocessingCheckTest)

#include "preprocessing_check_test.moc"
