#include "formats/json.h"
#include "formats/model_file.h"
#include "pipeline/boxes/box_queries.h"
#include "pipeline/corrupt_folder.h"
#include "pipeline/shift/shift_run.h"
#include "pipeline/training.h"
#include "tests/engine/boxes/opened.h"

#include <cstring>

using namespace oodscope;
using namespace oodscope::test;
namespace fs = std::filesystem;

namespace {

const PreprocessingChoices tinyInput{.size = PixelSize{144, 96}};

SnapshotPtr scored(const ModelRequest& model, const fs::path& labels = detectors("annotations.json")) {
    return opened(model, labels, detectors("images"));
}

/// For each box: x, y, width, height, class, score, u, modulated, and the confidence at each layer.
std::vector<float> transformersTable(std::size_t image) {
    static const ModelFile file = readModelFile(detectors("expected.safetensors"));
    const std::span<const std::byte> bytes = file.weights.tensors.at(std::to_string(image) + ".table").bytes;
    std::vector<float> values(bytes.size() / sizeof(float));
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
}

BoxRow rowAt(const Snapshot& snapshot, std::size_t image) {
    return {snapshot.outputsOf(snapshot.sets.at(0), image).boxes, snapshot.model->layout.boxes};
}

TrainingRequest requestFor(const fs::path& out) {
    TrainingRequest request{.data = detectors("images"),
                            .labels = detectors("annotations.json"),
                            .from = detectors("detr"),
                            .out = out};
    request.recipe = usualRecipe(HeadKind::CalDetr, Origin::Model);
    request.recipe.epochs = 3;
    request.recipe.learningRate = 3e-3;
    return request;
}

TrainingProgress train(const TrainingRequest& request, std::optional<std::size_t> stopAfterEpochs = {}) {
    TrainingProgress last;
    std::stop_source stop;
    const auto follow = [&](const TrainingStatus& status) {
        last = status.models.back().progress;
        if (last.epochs.size() == stopAfterEpochs) {
            stop.request_stop();
        }
    };
    trainModel(request, {[](const TrainingPlan&) {}, follow}, Stopped::Resume, stop.get_token());
    return last;
}

std::string tensorOf(const fs::path& model, const std::string& name) {
    const ModelFile file = readModelFile(model);
    const std::span<const std::byte> bytes = file.weights.tensors.at(name).bytes;
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

} // namespace

class DetectorSessionTest : public QObject {
    Q_OBJECT

private slots:
    void filesGiveTransformersBoxes_data() {
        QTest::addColumn<std::size_t>("layers");
        QTest::newRow("detr") << std::size_t{3};
        QTest::newRow("detr.pt") << std::size_t{1};
    }
    void filesGiveTransformersBoxes() {
        QFETCH(std::size_t, layers);
        const SnapshotPtr snapshot = scored(
            {detectors(QTest::currentDataTag()),
             layers == 1 ? tinyInput.over({.boxClasses = BoxClasses::Softmax}) : PreprocessingChoices()},
            {});
        QCOMPARE(snapshot->model->layout.boxes, (BoxLayout{12, layers, 5}));
        QCOMPARE(snapshot->model->preprocessing.boxClasses, BoxClasses::Softmax);
        for (std::size_t image = 0; image < 24; ++image) {
            const BoxRow row = rowAt(*snapshot, image);
            const std::vector<float> table = transformersTable(image);
            for (std::size_t box = 0; box < 12; ++box) {
                const auto [place, classIndex, score] = row.at(box);
                std::vector<double> ours{place.x,      place.y,          place.width,
                                         place.height, 1.0 * classIndex, score};
                if (layers > 1) {
                    ours.insert(ours.end(),
                                {row.uncertainty(box), row.modulatedScore(box),
                                 probabilityOf(row.logOddsAt(box, 0)), probabilityOf(row.logOddsAt(box, 1)),
                                 probabilityOf(row.logOddsAt(box, 2))});
                }
                for (std::size_t column = 0; column < ours.size(); ++column) {
                    VERIFY_NEAR(ours[column], table[11 * box + column], column < 4 ? 1e-2 : 1e-3);
                }
            }
            VERIFY_NEAR(probabilityOf(snapshot->sets[0].columns->scores[0][image]),
                        (table[5] + table[16] + table[27]) / 3, 1e-4);
        }
    }

    void anOnnxDetectorWithSigmoidsAndAMaskWorks() {
        const SnapshotPtr snapshot = scored({detectors("sigmoid.onnx"), tinyInput}, {});
        QCOMPARE(snapshot->model->layout.boxes, (BoxLayout{100, 2, 4}));
        const Json expected = Json::parse(readFile(detectors("sigmoid.json")));
        const BoxRow row = rowAt(*snapshot, 0);
        for (std::size_t box = 0; box < 100; ++box) {
            const auto [place, classIndex, score] = row.at(box);
            const std::array ours{place.x,          place.y, place.width,         place.height,
                                  1.0 * classIndex, score,   row.uncertainty(box)};
            for (std::size_t column = 0; column < ours.size(); ++column) {
                VERIFY_NEAR(ours[column], expected[box][column], 1e-3);
            }
        }
        VERIFY_CONTAINS(messageOf([] { scored({detectors("detr"), {.resize = Resize::Crop}}); }),
                        "within or stretch");
        // Random weights do not say "no object" of noise.
        VERIFY_CONTAINS(messageOf([] { scored({detectors("detr.pt")}); }), "Say which with --box-classes");
    }

    void aDeformableTraceRunsOnlyAtAStatedSize() {
        VERIFY_CONTAINS(messageOf([] { scored({detectors("sampling.pt")}); }),
                        "only at the size that it was exported with");
        QCOMPARE(scored({detectors("sampling.pt"), tinyInput})->model->preprocessing.resize, Resize::Stretch);
    }

    void anImageAloneGivesTheSameRow() {
        const SnapshotPtr all = scored({detectors("detr")});
        const ScratchFolder folder;
        fs::copy(detectors("images/06.png"), folder.path());
        const SnapshotPtr alone = opened({detectors("detr")}, {}, folder.path());
        QVERIFY(std::ranges::equal(alone->outputsOf(alone->sets[0], 0).boxes,
                                   all->outputsOf(all->sets[0], 6).boxes));
    }

    void annotationsFollowAResizedImageAndNotATurnedOne() {
        const BoxCounts whole = boxFindingsOn(scored({detectors("detr")})).sets[0].figures.counts;
        QVERIFY(whole.matched > 20 && whole.mistaken > 20 && whole.missed > 20);
        Json larger = Json::parse(readFile(detectors("annotations.json")));
        for (Json& image : larger["images"]) {
            image.update(
                {{"width", 4 * image["width"].get<int>()}, {"height", 4 * image["height"].get<int>()}});
        }
        for (Json& annotation : larger["annotations"]) {
            std::ranges::for_each(annotation["bbox"], [](Json& value) { value = 4 * value.get<double>(); });
        }
        const ScratchFolder folder;
        writeFile(folder / "larger.json", larger.dump());
        const SnapshotPtr snapshot = scored({detectors("detr")}, folder / "larger.json");
        QCOMPARE(boxFindingsOn(snapshot).sets[0].figures.counts.matched, whole.matched);
        exportBoxes(snapshot, folder / "results.json");
        QCOMPARE(boxFindingsOn(opened({folder / "results.json"}, folder / "larger.json"))
                     .sets[0]
                     .figures.counts.matched,
                 whole.matched);

        std::swap(larger["images"][0]["width"], larger["images"][0]["height"]);
        larger["categories"][0]["name"] = "saucer";
        writeFile(folder / "larger.json", larger.dump());
        const SetBoxFindings set = boxFindingsOn(scored({detectors("detr")}, folder / "larger.json")).sets[0];
        QCOMPARE(set.labelledImages, 23U);
        VERIFY_CONTAINS(joined(set.notes), "states another shape for them: 1, first 00.png");
    }

    void theShiftStudyIsThatOfACorruptedFolder() {
        const ScratchFolder folder;
        corruptFolder({.source = detectors("images"), .target = folder / "cor", .seed = 4},
                      [](std::size_t, std::size_t) {});
        const SetBoxFindings written =
            boxFindingsOn(opened({detectors("detr")}, detectors("annotations.json"), folder / "cor")).sets[0];
        const SnapshotPtr clean = scored({detectors("detr")});
        const ShiftFindings findings = findingsOf(
            ShiftRun(clean, {.set = clean->sets[0].id, .seed = 4}).advance(clean, std::chrono::hours(1)), {});
        QCOMPARE(findings.images, 24U);
        VERIFY_NEAR(*findings.mixed->ece, written.figures.own->dEce, 1e-12);
        VERIFY_NEAR(*findings.mixed->averagePrecision, written.comparison.methods[0].averagePrecision->value,
                    1e-12);
        VERIFY_NEAR(*findings.mean[0].ece, boxFindingsOn(clean).sets[0].figures.own->dEce, 1e-12);
        QVERIFY(findings.mixed->ece != findings.mean[0].ece);
    }

    void eachPartOfCalDetrChangesTheTraining() {
        const ScratchFolder folder;
        std::set<std::string> heads;
        for (const auto& [modulation, mixing] : {std::pair(0.0, 0.0), {0.0, 0.5}, {1.0, 0.0}, {1.0, 0.5}}) {
            TrainingRequest request = requestFor(folder / "tuned.safetensors");
            request.recipe.modulation = modulation;
            request.recipe.logitMixing = mixing;
            const TrainingProgress progress = train(request);
            QVERIFY(progress.epochs.back().training.loss < progress.epochs.front().training.loss);
            QVERIFY(progress.epochs.back().validation);
            heads.insert(tensorOf(request.out, "class_labels_classifier.weight"));
        }
        QCOMPARE(heads.size(), 4U);
        QVERIFY(tensorOf(folder / "tuned.safetensors", "encoder.layers.0.fc1.weight") ==
                tensorOf(detectors("detr/model.safetensors"), "model.encoder.layers.0.fc1.weight"));
        const SnapshotPtr tuned = scored({folder / "tuned.safetensors"});
        QCOMPARE(tuned->model->preprocessing, scored({detectors("detr")})->model->preprocessing);
        QCOMPARE(tuned->boxes->classNames.at(2), "tile");
    }

    void accuracyIsTheShareOfObjectsHoweverTheyAreBatched() {
        const ScratchFolder folder;
        TrainingRequest request = requestFor(folder / "tuned.safetensors");
        request.validationShare = 0;
        request.recipe.epochs = 1;
        request.recipe.learningRate = 1e-6;
        request.recipe.batchSize = 1000;
        const double ofAll = train(request).epochs.back().training.accuracy;
        QVERIFY(ofAll > 0);
        request.recipe.batchSize = 2;
        VERIFY_NEAR(train(request).epochs.back().training.accuracy, ofAll, 1e-9);

        Json crowds = Json::parse(readFile(request.labels));
        for (Json& annotation : crowds["annotations"]) {
            annotation["iscrowd"] = 1;
        }
        writeFile(request.labels = folder / "crowds.json", crowds.dump());
        VERIFY_CONTAINS(messageOf([&] { train(request); }), "no object");
    }

    void aWholeTrainingResumesToTheSameModel() {
        const ScratchFolder folder;
        Json renamed = Json::parse(readFile(detectors("annotations.json")));
        renamed["categories"][0]["name"] = "saucer";
        renamed["categories"].push_back({{"id", 1}, {"name", "with no object"}});
        writeFile(folder / "renamed.json", renamed.dump());
        TrainingRequest request = requestFor(folder / "whole.safetensors");
        request.labels = folder / "renamed.json";
        request.recipe.frozenEncoder = 0;
        request.recipe.epochs = 2;
        train(request);
        request.out = folder / "resumed.safetensors";
        QCOMPARE(messageOf([&] { train(request, 1); }), "cancelled");
        train(requestIn(resumeFileOf(request.out)));
        QVERIFY(readFile(request.out) == readFile(folder / "whole.safetensors"));
        QVERIFY(tensorOf(request.out, "encoder.layers.0.fc1.weight") !=
                tensorOf(detectors("detr/model.safetensors"), "model.encoder.layers.0.fc1.weight"));
        QCOMPARE(scored({request.out})->boxes->classNames,
                 (std::vector<std::string>{"saucer", "tile", "bar"}));
        QVERIFY(forecastTraining(request).seconds > 0);
    }
};

OODSCOPE_TEST(DetectorSessionTest)

#include "detector_session_test.moc"
