#include "core/error.h"
#include "pipeline/head_study.h"
#include "pipeline/session.h"
#include "pipeline/training.h"
#include "tests/engine/formats/file_size_limit.h"
#include "tests/support/class_folders.h"
#include "tests/support/test_support.h"

using namespace oodscope;
using namespace oodscope::test;
namespace fs = std::filesystem;

namespace {

struct Outcome {
    TrainingPlan plan;
    TrainingStatus first;
    TrainingStatus last;
    TrainingResult result;
};

Outcome train(const TrainingRequest& request, Stopped stopped = Stopped::Resume,
              const std::function<void(const TrainingStatus&, std::stop_source&)>& watch = {}) {
    Outcome outcome;
    std::stop_source stop;
    const auto onProgress = [&](const TrainingStatus& status) {
        outcome.first = outcome.first.models.empty() ? status : outcome.first;
        outcome.last = status;
        if (watch) {
            watch(status, stop);
        }
    };
    outcome.result = trainModel(request, {[&](const TrainingPlan& plan) { outcome.plan = plan; }, onProgress},
                                stopped, stop.get_token());
    return outcome;
}

QString joined(const std::vector<std::string>& notes) {
    QString text;
    for (const std::string& note : notes) {
        text += QString::fromStdString(note) + "\n";
    }
    return text;
}

/// On the validation images and the unknown classes, or with none of those on the training images.
SnapshotPtr scored(const TrainingResult& result) {
    Setup setup = *result.setup;
    setup.run->useCache = false;
    if (setup.sets.size() > 1) {
        setup.sets.erase(setup.sets.begin());
    }
    Session session;
    session.restore(std::make_shared<const Setup>(std::move(setup)), {});
    return session.wait();
}

} // namespace

class TrainingTest : public QObject {
    Q_OBJECT

    ScratchFolder shared_;
    std::unique_ptr<ScratchFolder> own_;

    fs::path file(const char* name) const { return *own_ / name; }

    TrainingRequest requestFor(HeadKind head, int epochs) const {
        TrainingRequest request{.data = shared_ / "classes",
                                .validationShare = 0.3,
                                .architecture = "cnn",
                                .preprocessing = {.size = PixelSize{12, 12}},
                                .recipe = usualRecipe(head, Origin::Scratch),
                                .device = {DeviceChoice::Kind::Cpu},
                                .out = file("model.safetensors")};
        request.recipe.epochs = epochs;
        request.recipe.batchSize = 16;
        return request;
    }

private slots:
    void initTestCase() {
        writeClasses(shared_ / "classes", 80);
        writeImages(shared_ / "classes" / "odd", 12, 1000);
    }
    void init() { own_ = std::make_unique<ScratchFolder>(); }

    void eachHeadLearnsAndScoresAsItsTrainingSaid_data() {
        QTest::addColumn<int>("head");
        for (int head = 0; head < static_cast<int>(HeadKind::CalDetr); ++head) {
            QTest::newRow(std::string(headNames.at(head)).c_str()) << head;
        }
    }

    void eachHeadLearnsAndScoresAsItsTrainingSaid() {
        QFETCH(const int, head);
        TrainingRequest request = requestFor(static_cast<HeadKind>(head), 6);
        request.unknown = {"odd"};
        const Outcome outcome = train(request);
        QCOMPARE(outcome.plan.images + outcome.plan.validationImages, 240);
        QCOMPARE(outcome.plan.unknownImages, 12);
        QVERIFY(!fs::exists(resumeFileOf(request.out)));
        const SnapshotPtr snapshot = scored(outcome.result);
        QVERIFY(snapshot->refusals.empty());
        QCOMPARE(snapshot->model->head, titleOf(request.recipe.head));
        QCOMPARE(snapshot->model->preprocessingOrigin, PreprocessingOrigin::Model);
        QCOMPARE(*snapshot->classNames, (std::vector<std::string>{"dark", "grey", "light"}));
        const LossAndAccuracy reported = *outcome.last.models.back().progress.epochs.back().validation;
        QVERIFY(reported.accuracy > 0.6);
        VERIFY_NEAR(snapshot->sets[0].calibration->accuracy, reported.accuracy, 1e-9);
        VERIFY_NEAR(snapshot->sets[0].calibration->nll, reported.loss, 1e-3);
    }

    void proserKeeps95PercentKnownAndItsFiguresAreCounts() {
        TrainingRequest request = requestFor(HeadKind::Proser, 4);
        request.unknown = {"odd", "grey"};
        const SnapshotPtr snapshot = scored(train(request).result);
        const SetView& id = snapshot->sets[0];
        const SetView& outliers = snapshot->sets[1];
        const HeadStudy study = *studyHead(*snapshot);
        QCOMPARE(id.counts.scored - study.sets[0].whole.calledUnknown,
                 std::ceil(0.95 * (id.counts.scored + 1)));
        QCOMPARE(study.sets[1].classes.at(1).name, "odd");
        QCOMPARE(study.sets[1].classes.at(1).images.size(), 12);

        const OpenSetFigures figures = openSetFigures(*snapshot, {}).at(0);
        const std::vector<double>& others = outliers.columns->scores[figures.score];
        std::array<std::array<double, 3>, 3> counts{};
        double wins = 0;
        for (std::size_t image = 0; image < id.images->size(); ++image) {
            const double score = id.columns->scores[figures.score][image];
            const std::int32_t predicted = id.columns->predicted[image];
            ++counts.at(id.labelOf(image)).at(score < 0 ? 2 : predicted);
            wins += predicted == id.labelOf(image)
                        ? std::ranges::count_if(others, [&](double other) { return other < score; })
                        : 0;
        }
        for (std::size_t image = 0; image < others.size(); ++image) {
            ++counts[2].at(others[image] < 0 ? 2 : outliers.columns->predicted[image]);
        }
        double f1 = 0;
        for (std::size_t k = 0; k < 3; ++k) {
            f1 += 2 * counts[k][k] /
                  (counts[k][0] + counts[k][1] + counts[k][2] + counts[0][k] + counts[1][k] + counts[2][k]) /
                  3;
        }
        VERIFY_NEAR(figures.oscr, wins / (id.counts.scored * others.size()), 1e-12);
        VERIFY_NEAR(*figures.macroF1, f1, 1e-12);
        VERIFY_NEAR(*figures.openness, 1 - std::sqrt(0.5), 1e-12);
        QCOMPARE(study.sets[1].whole.calledUnknown, counts[2][2]);
    }

    void theSameSeedGivesTheSameFile() {
        TrainingRequest request = requestFor(HeadKind::DeConfC, 1);
        const auto bytesWith = [&](std::uint64_t seed) {
            request.recipe.seed = seed;
            train(request);
            return readFile(request.out);
        };
        const std::string first = bytesWith(1);
        QVERIFY(first == bytesWith(1));
        QVERIFY(first != bytesWith(2));
    }

    void aTrainingInPiecesGivesTheSameFiles() {
        for (const HeadKind head : {HeadKind::Proser, HeadKind::Evidential}) {
            TrainingRequest request = requestFor(head, 2);
            request.baseline = file("baseline.safetensors");
            train(request);
            const std::array whole{readFile(request.out), readFile(request.baseline)};
            fs::remove(request.out);
            fs::remove(request.baseline);

            // Waiting makes the next step report, so each call stops after one more.
            int calls = 0;
            for (bool isDone = false; !isDone; ++calls) {
                int reports = 0;
                const auto stopSoon = [&](const TrainingStatus& status, std::stop_source& stop) {
                    const bool isNew = status.models.back().progress.steps == 0;
                    if (++reports == 1 && isNew) {
                        QTest::qSleep(210);
                    } else if (reports > 1) {
                        stop.request_stop();
                    }
                };
                isDone = messageOf([&] {
                             train(calls == 0 ? request : requestIn(resumeFileOf(request.out)),
                                   Stopped::Resume, stopSoon);
                         }).isEmpty();
                QCOMPARE(fs::exists(request.out), isDone);
                QCOMPARE(fs::exists(request.baseline), isDone);
                QVERIFY(calls < 50);
            }
            QVERIFY(calls >= 6);
            QVERIFY(whole == (std::array{readFile(request.out), readFile(request.baseline)}));
            fs::remove(request.baseline);
            fs::remove(request.out);
        }
    }

    void aStoppedTrainingIsNeverLostOrMistaken() {
        TrainingRequest request = requestFor(HeadKind::Linear, 3);
        // As a kill does, this gives the training no chance to save.
        const auto die = [](const TrainingStatus& status, std::stop_source&) {
            if (status.models.back().progress.epochs.size() == 2) {
                throw std::logic_error("killed");
            }
        };
        QCOMPARE(messageOf([&] { train(request, Stopped::Resume, die); }), "killed");
        const fs::path resumeFile = resumeFileOf(request.out);
        const std::string kept = readFile(resumeFile);

        TrainingRequest other = request;
        other.recipe.seed = 5;
        VERIFY_CONTAINS(messageOf([&] { train(other); }), "stopped training with other settings");
        other = request;
        other.unknown = {"odd"};
        VERIFY_CONTAINS(messageOf([&] { train(other); }), "stopped training with other images");
        Session session;
        session.openModel({.path = resumeFile});
        VERIFY_CONTAINS(QString::fromStdString(session.wait()->refusals.at(0).message), "has not finished");
        QVERIFY(readFile(resumeFile) == kept);
        QCOMPARE(train(request).first.models.back().progress.epochs.size(), 2);

        writeFile(resumeFile, kept.substr(0, kept.size() / 2));
        VERIFY_CONTAINS(messageOf([&] { train(request); }), "model.safetensors.resume");
        QCOMPARE(train(request, Stopped::Discard).first.done, 0);
        VERIFY_CONTAINS(messageOf([&] { requestIn(request.out); }), "not a stopped training");
    }

    void aFullDiskLosesOneEpochAtMost() {
        const TrainingRequest request = requestFor(HeadKind::Linear, 2);
        train(request);
        const std::string whole = readFile(request.out);
        // After the first epoch the next resume file fails, and after the second the model.
        for (const std::size_t epochs : {1, 2}) {
            writeFile(request.out, "the model from before");
            std::optional<FileSizeLimit> full;
            const auto fill = [&](const TrainingStatus& status, std::stop_source&) {
                if (!full && status.models.back().progress.epochs.size() == epochs) {
                    full.emplace(1000);
                }
            };
            const QString message = messageOf([&] { train(request, Stopped::Resume, fill); });
            full.reset();
            VERIFY_CONTAINS(message, "model.safetensors");
            QCOMPARE(readFile(request.out), "the model from before");
            QCOMPARE(std::distance(fs::directory_iterator(own_->path()), {}), 2);
            QCOMPARE(train(request).first.models.back().progress.epochs.size(), epochs);
            QVERIFY(readFile(request.out) == whole);
        }
    }

    void startingFromAModelKeepsWhatItKnows() {
        TrainingRequest request = requestFor(HeadKind::Linear, 6);
        request.unknown = {"odd"};
        const Outcome base = train(request);
        TrainingRequest next = requestFor(HeadKind::Proser, 1);
        next.architecture.clear();
        next.preprocessing = {};
        next.from = request.out;
        VERIFY_CONTAINS(messageOf([&] { train(next); }), "would replace the one that it starts from");
        next.out = file("next.safetensors");
        next.unknown = {"odd", "dark"};
        VERIFY_CONTAINS(messageOf([&] { train(next); }), "has learnt the class dark");
        next.data = file("fewer");
        fs::copy(request.data, next.data, fs::copy_options::recursive);
        fs::remove_all(next.data / "dark");
        next.unknown = {"odd"};
        next.recipe.learningRate = 1e-6;
        const Outcome outcome = train(next);
        VERIFY_CONTAINS(joined(outcome.plan.notes), "last layer goes on");
        QCOMPARE(outcome.result.baseline, request.out);
        QVERIFY(std::ranges::includes(base.result.setup->sets[1].images->paths,
                                      outcome.result.setup->sets[1].images->paths));
        const SnapshotPtr snapshot = scored(outcome.result);
        QCOMPARE(snapshot->model->preprocessing, scored(base.result)->model->preprocessing);
        QCOMPARE(*snapshot->classNames, (std::vector<std::string>{"grey", "light"}));
        QVERIFY(outcome.last.models.back().progress.epochs.back().training.accuracy > 0.6);
        QVERIFY(!joined(snapshot->sets[1].notes).contains("odd"));

        next.recipe.head = HeadKind::DeConfC;
        VERIFY_CONTAINS(joined(forecastTraining(next).plan.notes), "from scratch");
        next.from = fixture("exported/plain.onnx");
        VERIFY_CONTAINS(messageOf([&] { train(next); }), "cannot be trained");
    }

    void tinyClassesGiveASoundModelAndSaySo() {
        TrainingRequest request = requestFor(HeadKind::Proser, 3);
        request.data = file("tiny");
        writeNoise(request.data / "dark" / "0.png", 0, 0, 60);
        writeNoise(request.data / "light" / "0.png", 1, 190, 255);
        writeNoise(request.data / "light" / "1.png", 2, 190, 255);
        writeFile(request.data / "light" / "empty.png", "");
        request.validationShare = 0;
        request.recipe.batchSize = 2; // Which would leave a last batch of one.
        request.recipe.epochs = 12;
        for (const HeadKind head : {HeadKind::DeConfC, HeadKind::Proser}) {
            request.recipe.head = head;
            Outcome outcome = train(request);
            VERIFY_CONTAINS(joined(outcome.plan.notes), "dark has only one image");
            QCOMPARE(outcome.plan.leftOut.size(), 1);
            QCOMPARE(joined(outcome.result.notes).contains("set on the training images"),
                     head == HeadKind::Proser);
            QCOMPARE(scored(outcome.result)->sets[0].calibration->accuracy, 1);
        }
    }

    void whatCannotBeTrainedSaysWhyAndLeavesNoFile() {
        const TrainingRequest usual = requestFor(HeadKind::Linear, 3);
        writeImages(file("one") / "only", 3);
        writeImages(file("broken") / "a", 3);
        writeFile(file("broken") / "b" / "0.png", "text");
        const std::vector<std::pair<const char*, std::function<void(TrainingRequest&)>>> cases{
            {"at least two", [&](auto& request) { request.data = file("one"); }},
            {"No image of the class b", [&](auto& request) { request.data = file("broken"); }},
            {"Hold out fewer", [](auto& request) { request.unknown = {"dark", "grey", "odd"}; }},
            {"no class called dim", [](auto& request) { request.unknown = {"dim"}; }},
            {"images of its own", [](auto& request) { request.validation = request.data; }},
            {"at least two images", [](auto& request) { request.recipe.batchSize = 1; }},
            {"no architecture called", [](auto& request) { request.architecture = "vgg"; }},
            {"cannot be written", [&](auto& request) { request.out = file("missing") / "m.safetensors"; }},
            {"another input size",
             [](auto& request) {
                 request.architecture = "densenet-bc-40";
                 request.preprocessing.size = {2, 2};
             }},
            {"diverged in epoch", [](auto& request) { request.recipe.learningRate = 1e6; }}};
        writeFile(usual.out, "the model from before");
        for (const auto& [reason, spoil] : cases) {
            TrainingRequest request = usual;
            spoil(request);
            VERIFY_CONTAINS(messageOf([&] { train(request); }), reason);
            QCOMPARE(readFile(usual.out), "the model from before");
            QCOMPARE(std::distance(fs::directory_iterator(own_->path()), {}), 3);
        }
    }
};
OODSCOPE_TEST(TrainingTest)

#include "training_test.moc"
