#include "pipeline/lab/lab.h"
#include "pipeline/lab/score_gradient.h"
#include "pipeline/session.h"
#include "resources/demo.h"
#include "tests/support/test_support.h"

using namespace oodscope;
using namespace oodscope::test;

namespace {

LabScene sceneOf(LabImage::Source source, const LabEdits& edits = {}) {
    return {std::make_shared<const LabImage>("one", std::move(source)),
            std::make_shared<const LabImage>("noise", LabImage::Noise()), edits};
}

/// The score's change between two pictures, one level either side of this one in the chosen bytes, over what
/// the slopes foretell.
double changeOverForecast(const SnapshotPtr& snapshot, const Picture& picture,
                          const std::function<bool(std::size_t)>& isChosen) {
    const PixelSlopes slopes = scoreGradient(*snapshot, picture);
    Picture up = picture;
    Picture down = picture;
    double forecast = 0;
    for (std::size_t byte = 0; byte < slopes.rgb.size(); ++byte) {
        const int step = !isChosen(byte) || picture.rgb[byte] % 255 == 0 ? 0 : slopes.rgb[byte] > 0 ? 1 : -1;
        up.rgb[byte] += step;
        down.rgb[byte] -= step;
        forecast += 2.0 * step * slopes.rgb[byte];
    }
    return (*readLab(snapshot, sceneOf(up), {}).score - *readLab(snapshot, sceneOf(down), {}).score) /
           forecast;
}

} // namespace

class LabTest : public QObject {
    Q_OBJECT

    /// A few of the demo's images keep each score quick, with id images to fit on.
    SnapshotPtr open(Session& session, DemoModel model) {
        demo_.openDemo(demoArchive(), model);
        const SnapshotPtr demo = demo_.wait();
        const ImageList& images = *std::ranges::find(demo->sets, Role::Id, &SetView::role)->images;
        std::vector<std::filesystem::path> files;
        for (std::size_t index = 0; index < images.size(); index += 20) {
            files.push_back(images.root / images.paths[index]);
        }
        file_ = files[30];
        session.openModel({.path = demo->model->path, .useCache = false});
        session.addFiles(files, Role::Id);
        return session.wait();
    }

    Session demo_;
    std::filesystem::path file_;

private slots:
    void initTestCase() { demo_.pause(); }

    void everyScoreIsTheSessionsAndHasItsGradient_data() {
        QTest::addColumn<DemoModel>("model");
        QTest::addColumn<QStringList>("only");
        QTest::newRow("plain") << DemoModel::Plain << QStringList();
        QTest::newRow("DeConf") << DemoModel::DeConf
                                << QStringList{"auto", "deconf_h", "deconf_g", "deconf_perturbed"};
        QTest::newRow("PROSER") << DemoModel::Proser << QStringList{"proser"};
        QTest::newRow("evidential") << DemoModel::Evidential << QStringList{"evidential"};
    }

    void everyScoreIsTheSessionsAndHasItsGradient() {
        QFETCH(const DemoModel, model);
        QFETCH(const QStringList, only);
        Session session;
        const SnapshotPtr opened = open(session, model);
        int tried = 0;
        for (const ScoreInfo& score : opened->scores) {
            if (!score.unavailable.empty() || score.kind == ScoreKind::Pooled ||
                !(only.isEmpty() || only.contains(score.id.c_str()))) {
                continue;
            }
            session.chooseScore(score.id);
            const SnapshotPtr snapshot = session.wait();
            QCOMPARE(snapshot->scores[snapshot->activeScore].id, score.id);
            const SetColumns& columns = *snapshot->sets.front().columns;
            const LabReading reading = readLab(snapshot, sceneOf(file_), {});
            const double expected = columns.scores[snapshot->activeScore][30];
            VERIFY_NEAR(*reading.score, expected, 1e-3 * std::abs(expected));
            VERIFY_NEAR(reading.top().probability, columns.confidence[30], 1e-5);
            VERIFY_NEAR(reading.entropy, columns.entropy[30], 1e-4);
            VERIFY_NEAR(*reading.top().h, columns.h[30], 1e-4);
            QCOMPARE(reading.top().classIndex, columns.predicted[30]);

            // ASH jumps, and the slopes of a perturbing score are those before its step.
            if (score.kind != ScoreKind::Perturbing && score.id != "ash") {
                const Picture noisy =
                    readLab(snapshot, sceneOf(file_, LabEdits().with(Knob::Noise, 8)), {}).picture;
                const double ratio =
                    changeOverForecast(snapshot, noisy, [](std::size_t byte) { return byte / 3 % 11 == 0; });
                QVERIFY2(std::abs(ratio - 1) < 0.15,
                         qPrintable(QString("%1: %2").arg(score.id.c_str()).arg(ratio)));
            }
            ++tried;
        }
        QVERIFY(only.isEmpty() ? tried >= 20 : tried == only.size());
    }

    void eachColourGetsItsOwnSlope() {
        Session session;
        session.openModel(
            {.path = fixture("models/padded.th"),
             .preprocessing = {
                 .size = PixelSize{16, 16}, .crop = 1, .std = ChannelValues{0.2, 0.4, 0.8}, .bgr = true}});
        session.chooseScore("maxlogit");
        const SnapshotPtr snapshot = session.wait();
        const Picture picture = readLab(snapshot, sceneOf(LabImage::Noise()), {}).picture;
        for (std::size_t channel = 0; channel < 3; ++channel) {
            VERIFY_NEAR(
                changeOverForecast(snapshot, picture, [=](std::size_t byte) { return byte % 3 == channel; }),
                1, 0.15);
        }
    }

    void aTraceIsTheReadingsAlongItsKnob() {
        Session session;
        open(session, DemoModel::Plain);
        session.chooseScore("energy");
        const SnapshotPtr snapshot = session.wait();
        const LabScene scene = sceneOf(file_, LabEdits().with(Knob::Push, -1).with(Knob::Blend, 20));
        const LabTrace trace = traceLab({&snapshot, 1}, scene, Knob::Corruption, {});
        QCOMPARE(trace.positions, (std::vector{0, 1, 2, 3, 4, 5}));
        const LabScene third = scene.with(scene.edits.with(Knob::Corruption, 3));
        QCOMPARE(trace.readings[0][3].score, readLab(snapshot, third, pushDirection(*snapshot, third)).score);
        QVERIFY(trace.readings[0][3].score <
                readLab(snapshot, third.with(third.edits.without(Knob::Push)), {}).score);
    }

    void theDistancesFollowTheFormulas() {
        const UniformDistance distance = distanceFromUniform(std::array{2.0F, 1.0F, 0.0F}, 0.1);
        VERIFY_NEAR(distance.generalised, 1 - 2.483842887 / (3 * std::pow(2.0 / 9, 0.1)), 1e-8);
        VERIFY_NEAR(distance.shannon, 1 - 0.832395582 / std::log(3), 1e-8);
        const std::vector<UniformDistance> curve = distanceCurve(1000, 0.5, 14);
        VERIFY_NEAR(curve.front().generalised, 0, 1e-12);
        VERIFY_NEAR(curve.back().logOdds, 14, 1e-5);
        QVERIFY(std::ranges::is_sorted(curve, {}, &UniformDistance::generalised));
    }

    void whatIsMissingIsSaid() {
        Session session;
        VERIFY_CONTAINS(whyNoOwnClassifier(*session.snapshot()).c_str(), "Drop a model");
        session.openModel({.path = fixture("exported/plain.onnx")});
        const SnapshotPtr onnx = session.wait();
        QVERIFY(readLab(onnx, sceneOf(LabImage::Noise()), {}).score.has_value());
        VERIFY_CONTAINS(whyNoGradient(*onnx).c_str(), "does not give");
        const ScratchFolder folder;
        writeFile(folder / "a.png", "text");
        VERIFY_CONTAINS(messageOf([&] { readLab(onnx, sceneOf(folder / "a.png"), {}); }),
                        "one cannot be used");
        Snapshot fitted = *onnx;
        fitted.isHeadFitted = true;
        VERIFY_CONTAINS(whyNoOwnClassifier(fitted).c_str(), "own classifier");
    }
};

OODSCOPE_TEST(LabTest)
#include "lab_test.moc"
