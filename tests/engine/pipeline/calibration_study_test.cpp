#include "core/error.h"
#include "pipeline/calibration_study.h"
#include "pipeline/session.h"
#include "resources/demo.h"
#include "tests/support/test_support.h"

#include <QJsonDocument>
#include <QJsonObject>

#include <numeric>
#include <random>

using namespace oodscope;

namespace {

struct Image {
    std::vector<float> logits;
    std::int32_t label = noLabel;
    std::uint64_t content = 0;
};
using Images = std::vector<Image>;

/// The sets get the ids 0, 1…
Snapshot snapshotOf(const std::vector<std::pair<Role, Images>>& sets) {
    const std::size_t classes = sets.front().second.front().logits.size();
    Snapshot snapshot{.model = ModelInfo{.layout = {.classes = classes}}};
    for (const auto& [role, images] : sets) {
        const auto number = static_cast<std::uint32_t>(snapshot.sets.size());
        auto values = std::make_shared<std::vector<float>>();
        auto list = std::make_shared<ImageList>();
        auto columns = std::make_shared<SetColumns>();
        SetView set{.id = SetId{number}, .role = role, .images = list, .columns = columns};
        set.classOfFolder.resize(classes);
        std::iota(set.classOfFolder.begin(), set.classOfFolder.end(), 0);
        for (const Image& image : images) {
            columns->location.push_back({number, static_cast<std::uint32_t>(list->size())});
            columns->state.push_back(ImageState::Scored);
            columns->predicted.push_back(std::ranges::max_element(image.logits) - image.logits.begin());
            columns->content.push_back(ContentId{image.content});
            list->paths.emplace_back();
            list->folderOf.push_back(image.label);
            values->insert(values->end(), image.logits.begin(), image.logits.end());
            values->resize(list->size() * snapshot.model->layout.storedWidth());
            if (image.label != noLabel) {
                set.calibration.emplace();
            }
        }
        snapshot.outputs.push_back({values, *values});
        snapshot.sets.push_back(std::move(set));
    }
    return snapshot;
}

/// Perfectly calibrated at `temperature`.
Images drawImages(int count, int classes, double temperature, unsigned seed) {
    std::mt19937_64 random(seed);
    std::normal_distribution<float> normal(0, 6);
    Images images(count);
    for (Image& image : images) {
        std::vector<double> weights;
        weights.reserve(classes);
        for (int k = 0; k < classes; ++k) {
            weights.push_back(std::exp(image.logits.emplace_back(normal(random)) / temperature));
        }
        image.label = std::discrete_distribution(weights.begin(), weights.end())(random);
        image.content = random();
    }
    return images;
}

CalibrationStudy studyFitted(const Snapshot& snapshot, SetId set = {}) {
    return studyCalibration(snapshot, {.set = set, .temperature = fitTemperature(snapshot).temperature})
        .value();
}

QString notesOf(const CalibrationStudy& study) {
    return QString::fromStdString(std::accumulate(study.notes.begin(), study.notes.end(), std::string()));
}

bool isFinite(const Reliability& reliability) {
    const Calibration& f = reliability.figures;
    return std::isfinite(f.ece + f.eceNoiseFloor + f.mce + f.adaptiveEce + f.classwiseEce + f.nll + f.brier +
                         reliability.adaptiveNoiseFloor + reliability.classwiseNoiseFloor);
}

} // namespace

class CalibrationStudyTest : public QObject {
    Q_OBJECT

private slots:
    void matchesTheReferenceOnCifar() {
        REQUIRE_REAL_DATA();
        const QJsonValue expected = QJsonDocument::fromJson(QByteArray::fromStdString(
            test::readFile(test::realData("reference/resnet20.json"))))["cifar10-test"];
        Session session;
        session.openModel({.path = test::realData("cifar/resnet20.th")});
        session.addSet(test::realData("cifar/cifar10-test"), Role::Id);
        const SnapshotPtr snapshot = session.wait();
        const TemperatureFit fit = fitTemperature(*snapshot);
        VERIFY_NEAR(fit.temperature.value, expected["temperature_fitted_on_all"].toDouble(), 1e-4);
        QCOMPARE(fit.warning, "");

        const SetId set = snapshot->sets.front().id;
        const auto onAll = studyCalibration(*snapshot, {.set = set, .temperature = {fit.temperature.value}});
        VERIFY_NEAR(onAll->before->figures.ece, expected["ece"].toDouble(), 1e-5);
        VERIFY_NEAR(onAll->before->figures.nll, expected["nll"].toDouble(), 1e-5);
        VERIFY_NEAR(onAll->before->figures.brier, expected["brier"].toDouble(), 1e-5);
        VERIFY_NEAR(onAll->after->figures.ece, expected["ece_at_that_temperature"].toDouble(), 1e-5);
        const double flattery = studyFitted(*snapshot, set).after->figures.nll - onAll->after->figures.nll;
        QVERIFY(flattery > 0 && flattery < 1e-3);
    }

    void recoversTheTrueTemperatureFromAllIdSets() {
        const TemperatureFit fit = fitTemperature(
            snapshotOf({{Role::Id, drawImages(3000, 5, 2.5, 1)}, {Role::Id, drawImages(2000, 5, 2.5, 2)}}));
        VERIFY_NEAR(fit.temperature.value, 2.5, 0.12);
        QCOMPARE(fit.images, 5000U);
    }

    // Were an image or its copy among those that fit its temperature, their labels would move its confidence.
    void trapNoImageOrCopyIsMeasuredAtATemperatureThatItFitted() {
        Images images = drawImages(60, 3, 3, 3);
        images[1] = images[2] = images[0];
        const auto confidences = [&](SetId set) {
            const Snapshot snapshot = snapshotOf({{Role::Id, images}, {Role::Audit, images}});
            return studyFitted(snapshot, set).after->confidences;
        };
        const auto original = confidences(SetId{0});
        for (int copy = 0; copy < 3; ++copy) {
            images[copy].label = std::ranges::min_element(images[0].logits) - images[0].logits.begin();
        }
        const auto relabelled = confidences(SetId{0});
        VERIFY_NEAR(relabelled[0], original[0], 1e-6);
        const auto moved =
            std::transform_reduce(original.begin(), original.end(), relabelled.begin(), 0, std::plus(),
                                  [](double a, double b) { return std::abs(a - b) > 1e-4; });
        QVERIFY(moved > 45);
        QCOMPARE(confidences(SetId{1}), relabelled);
    }

    void saysHowTheAfterFiguresWereMeasured() {
        const Snapshot snapshot =
            snapshotOf({{Role::Id, drawImages(300, 3, 3, 4)}, {Role::Audit, drawImages(50, 3, 3, 5)}});
        QVERIFY(studyFitted(snapshot).isCrossFitted);
        VERIFY_CONTAINS(notesOf(studyFitted(snapshot)), "Cross-fitted");
        QVERIFY(!studyFitted(snapshot, SetId{1}).isCrossFitted);
        VERIFY_CONTAINS(notesOf(studyFitted(snapshot, SetId{1})), "none of these");
        VERIFY_CONTAINS(notesOf(*studyCalibration(snapshot, {.temperature = {9, true}})), "Fit it again");
    }

    void trapTrainingImagesNeverFitATemperature() {
        const Images heldOut = drawImages(200, 4, 3, 6);
        const Images training = drawImages(200, 4, 0.3, 7);
        const Snapshot both =
            snapshotOf({{Role::Id, heldOut}, {Role::Fit, training}, {Role::Audit, training}});
        QCOMPARE(fitTemperature(both).temperature,
                 fitTemperature(snapshotOf({{Role::Id, heldOut}})).temperature);
        VERIFY_CONTAINS(notesOf(studyFitted(both, SetId{1})), "training images");
        VERIFY_CONTAINS(test::messageOf([&] { fitTemperature(snapshotOf({{Role::Fit, training}})); }),
                        "not trained on");
    }

    void trapAPerfectClassifierShowsItsNoiseFloor() {
        std::array<double, 3> shown{};
        std::array<double, 3> floors{};
        for (unsigned seed = 0; seed < 400; ++seed) {
            const auto study = studyCalibration(snapshotOf({{Role::Id, drawImages(100, 10, 1, seed)}}), {});
            const Reliability& one = *study->before;
            shown = {shown[0] + one.figures.ece, shown[1] + one.figures.adaptiveEce,
                     shown[2] + one.figures.classwiseEce};
            floors = {floors[0] + one.figures.eceNoiseFloor, floors[1] + one.adaptiveNoiseFloor,
                      floors[2] + one.classwiseNoiseFloor};
        }
        QVERIFY(shown[0] / 400 > 0.05);
        for (std::size_t kind = 0; kind < shown.size(); ++kind) {
            VERIFY_NEAR(floors[kind] / shown[kind], 1, 0.04);
        }
    }

    void trapNoRowsIsUndefinedNotZero() {
        const Snapshot unlabelled = snapshotOf({{Role::Id, {{{1, 0}}}}, {Role::Id, {}}});
        for (const std::uint32_t set : {0, 1, 2}) {
            QVERIFY(!studyCalibration(unlabelled, {.set = SetId{set}, .temperature = {2, true}}));
        }
        VERIFY_CONTAINS(test::messageOf([&] { fitTemperature(unlabelled); }), "sub-folder for each class");
    }

    void trapWithNoMistakesTheTemperatureIsBounded() {
        Images images = drawImages(50, 3, 1, 8);
        for (Image& image : images) {
            image.logits[image.label] = 500;
        }
        const CalibrationStudy study = studyFitted(snapshotOf({{Role::Id, images}}));
        QCOMPARE(study.request.temperature.value, Temperature::least);
        VERIFY_CONTAINS(notesOf(study), "no mistake");
        QVERIFY(isFinite(*study.after));

        for (Image& image : images) {
            image.label = (image.label + 1) % 3;
        }
        const TemperatureFit allWrong = fitTemperature(snapshotOf({{Role::Id, images}}));
        QCOMPARE(allWrong.temperature.value, Temperature::most);
        VERIFY_CONTAINS(QString::fromStdString(allWrong.warning), "Check the labels");
    }

    void trapATemperatureMovesNoScoreAndSoNoCut() {
        Session session;
        session.openDemo(demoArchive(), DemoModel::Plain);
        session.chooseScore("msp");
        const SnapshotPtr before = session.wait();
        const Temperature fitted = fitTemperature(*before).temperature;
        session.chooseTemperature(fitted);
        const SnapshotPtr after = session.wait();
        QCOMPARE(*after->idScores, *before->idScores);

        const SetView& set = *std::ranges::find(after->sets, Role::Id, &SetView::role);
        const auto study = studyCalibration(*after, {.set = set.id, .temperature = {fitted.value}});
        QVERIFY(set.columns->confidence != before->find(set.id)->columns->confidence);
        VERIFY_NEAR(study->after->confidences[7], set.columns->confidence[7], 1e-12);
        VERIFY_NEAR(study->before->figures.ece, set.calibration->ece, 1e-12);
    }

    void oneImageHasFiguresButCannotBeCrossFitted() {
        const CalibrationStudy study = studyFitted(snapshotOf({{Role::Id, {{{2, 0}, 0}}}}));
        VERIFY_NEAR(study.before->figures.ece, 1 / (1 + std::exp(2)), 1e-12);
        QVERIFY(isFinite(*study.before));
        QVERIFY(!study.after);
        VERIFY_CONTAINS(notesOf(study), "too few");
    }

    void tiedConfidencesShareOneBin() {
        Images images;
        for (std::uint64_t image = 0; image < 100; ++image) {
            images.push_back({{4, 0}, image < 80 ? 0 : 1, image});
        }
        const Snapshot snapshot = snapshotOf({{Role::Id, images}});
        const auto study = studyCalibration(snapshot, {.binning = Binning::EqualCount});
        QCOMPARE(study->before->figures.bins.size(), 1U);
        VERIFY_NEAR(study->before->figures.mce, 1 / (1 + std::exp(-4)) - 0.8, 1e-12);
        VERIFY_NEAR(fitTemperature(snapshot).temperature.value, 4 / std::log(4), 1e-5);
        QVERIFY(isFinite(*studyFitted(snapshot).after));
    }

    void everyBinAndCellLeadsToTheImagesThatItCounts() {
        Images images = drawImages(400, 6, 3, 9);
        images[5].label = noLabel;
        const Snapshot snapshot = snapshotOf({{Role::Id, images}});
        for (const Binning binning : allBinnings) {
            // The least temperature saturates most confidences at exactly 1.
            for (const Temperature temperature : {Temperature{0.05}, fitTemperature(snapshot).temperature}) {
                const auto after = studyCalibration(snapshot, {{}, binning, 40, temperature})->after;
                QCOMPARE(after->figures.count, 399U);
                for (std::size_t bin = 0; bin < after->figures.bins.size(); ++bin) {
                    QCOMPARE(imagesOfBin({}, *after, bin).size(), after->figures.bins[bin].count);
                }
            }
        }
        const auto confusion = studyCalibration(snapshot, {})->confusion;
        for (int cell = 0; cell < 36; ++cell) {
            const ClassPair pair{cell / 6, cell % 6};
            const std::size_t count = std::ranges::count_if(images, [&](const Image& image) {
                return image.label == pair.label &&
                       image.logits[pair.predicted] == std::ranges::max(image.logits);
            });
            QCOMPARE(confusion->countOf(pair), count);
            QCOMPARE(imagesOfCell(snapshot.sets[0], pair).size(), count);
        }
    }

    void findsTheMostConfusedOfAThousandClasses() {
        std::vector<ClassPair> pairs(5, {900, 17});
        pairs.insert(pairs.end(), 3, {4, 600});
        pairs.insert(pairs.end(), 2, {17, 8});
        for (int k = 0; k < 1000; ++k) {
            pairs.insert(pairs.end(), 9, {k, k});
        }
        const ConfusionMatrix matrix = countConfusions(pairs, 1000);
        QCOMPARE(matrix.cells.size(), 1003U);
        QCOMPARE(matrix.imagesOfLabel[900], 14U);
        QCOMPARE(matrix.mostConfused(4), (std::vector{4, 17, 600, 900}));
        QCOMPARE(matrix.mostConfused(3), (std::vector{8, 17, 900}));
        QCOMPARE(matrix.among({8, 17, 900}).mistakes(), 7U);
        QCOMPARE(matrix.mistakes(), 10U);
    }

    void anEarlierStudyLendsOnlyWhatStillHolds() {
        Snapshot snapshot = snapshotOf({{Role::Id, drawImages(90, 3, 2, 10)}});
        const CalibrationStudy earlier = studyFitted(snapshot);
        QCOMPARE(studyCalibration(snapshot, {.temperature = {3}}, {}, &earlier)->before, earlier.before);
        QCOMPARE(studyCalibration(snapshot, {.bins = 4}, {}, &earlier)->before->figures.bins.size(), 4U);
        snapshot = snapshotOf({{Role::Id, drawImages(70, 3, 2, 11)}});
        ++snapshot.revision;
        const auto later = studyCalibration(snapshot, earlier.request, {}, &earlier);
        QCOMPARE(later->before->figures.count, 70U);
        QCOMPARE(later->fit->images, 70U);
    }

    void stopsWhenAsked() {
        const Snapshot snapshot = snapshotOf({{Role::Id, drawImages(9, 3, 2, 12)}});
        std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, studyCalibration(snapshot, {}, stop.get_token()));
    }
};

OODSCOPE_TEST(CalibrationStudyTest)
#include "calibration_study_test.moc"
