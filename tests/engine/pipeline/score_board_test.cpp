#include "pipeline/pool_fit.h"
#include "pipeline/session.h"
#include "pipeline/threshold.h"
#include "pipeline/threshold_file.h"
#include "tests/engine/metrics/fixture_cases.h"
#include "tests/support/fixture_input.h"
#include "tests/support/image_folder.h"

#include <atomic>

using namespace oodscope;

namespace {

ModelRequest model(const char* name = "padded.th") {
    return {.path = test::fixture("models") / name,
            .preprocessing = PreprocessingChoices::allOf(test::fixturePreprocessing)};
}

std::size_t indexOf(const Snapshot& snapshot, const std::string& id) {
    return static_cast<std::size_t>(std::ranges::find(snapshot.scores, id, &ScoreInfo::id) -
                                    snapshot.scores.begin());
}

const ScoreInfo& infoOf(const SnapshotPtr& snapshot, const std::string& id) {
    return snapshot->scores.at(indexOf(*snapshot, id));
}

const std::vector<double>& valuesOf(const SnapshotPtr& snapshot, const std::string& id, std::size_t set = 0) {
    return snapshot->sets.at(set).columns->scores.at(indexOf(*snapshot, id));
}

QString unavailableIn(const SnapshotPtr& snapshot) {
    QStringList ids;
    for (const ScoreInfo& score : snapshot->scores) {
        if (!score.unavailable.empty()) {
            ids << QString::fromStdString(score.id);
        }
    }
    return ids.join(' ');
}

bool activeScoreIsWhole(const Snapshot& snapshot) {
    return std::ranges::all_of(snapshot.sets, [&](const SetView& set) {
        return set.sortedScores->size() == set.counts.scored &&
               std::ranges::all_of(*set.sortedScores, [](double value) { return std::isfinite(value); });
    });
}

} // namespace

class ScoreBoardTest : public QObject {
    Q_OBJECT

    test::ScratchFolder folder_;

private slots:
    void initTestCase() {
        test::writeImages(folder_ / "id", 80);
        test::writeImages(folder_ / "fit", 60, 100);
        test::writeImages(folder_ / "near", 30, 200);
        for (unsigned index = 0; index < 30; ++index) {
            test::writeNoise(folder_ / "far" / (std::to_string(index) + ".png"), 300 + index, 200);
        }
    }

    void whatTheModelOrTheSetsCannotGiveHasItsReason() {
        Session session;
        session.openModel(model());
        session.addSet(folder_ / "id", Role::Audit);
        QCOMPARE(infoOf(session.wait(), "knn").unavailable, "It needs a fit or id set.");
        QCOMPARE(valuesOf(session.wait(), "auto"), valuesOf(session.wait(), "gen"));
        QVERIFY(!infoOf(session.wait(), "auto").isProvisional);
        session.addSet(folder_ / "fit", Role::Id);
        QCOMPARE(unavailableIn(session.wait()),
                 "deconf_h deconf_g proser evidential top_boxes deconf_perturbed");
        session.openModel(model("scripted.pt"));
        QCOMPARE(unavailableIn(session.wait()),
                 "deconf_h deconf_g proser evidential top_boxes gradnorm ash scale deconf_perturbed");
        session.openModel(model("deconf_c.safetensors"));
        QCOMPARE(unavailableIn(session.wait()), "proser evidential top_boxes gradnorm residual vim react "
                                                "gen_react gen_residual pnml ash scale fdbd nci");
        session.openModel(model("hidden_softmax.pt"));
        VERIFY_CONTAINS(QString::fromStdString(infoOf(session.wait(), "energy").unavailable),
                        "only probabilities");
        QCOMPARE(valuesOf(session.wait(), "auto"), valuesOf(session.wait(), "gen"));
    }

    void noFittedScoreSeesAnOutlier() {
        Session session;
        session.openModel(model());
        session.addSet(folder_ / "id", Role::Id);
        session.requestScores({"knn", "vim"});
        const SnapshotPtr alone = session.wait();
        session.addSet(folder_ / "far", Role::Ood);
        const SnapshotPtr streamed = session.wait();

        Session together;
        together.openModel(model());
        together.addSet(folder_ / "id", Role::Id);
        together.addSet(folder_ / "far", Role::Ood);
        together.requestScores({"knn", "vim"});
        for (const char* id : {"auto", "knn", "vim"}) {
            QCOMPARE(infoOf(streamed, id).scale, infoOf(alone, id).scale);
            QCOMPARE(valuesOf(together.wait(), id), valuesOf(alone, id));
            for (std::size_t index = 0; index < 30; ++index) {
                VERIFY_NEAR(valuesOf(streamed, id, 1).at(index), valuesOf(together.wait(), id, 1).at(index),
                            1e-6);
            }
        }
    }

    void aParameterOrAFitSetChangesOnlyTheScoresThatReadIt() {
        Session session;
        session.openModel(model());
        session.addSet(folder_ / "id", Role::Id);
        session.chooseScore("knn");
        const SnapshotPtr first = session.wait();
        session.chooseScoreSettings({.neighbour = 5});
        const SnapshotPtr second = session.wait();
        QCOMPARE(second->activeScore, indexOf(*second, "knn"));
        QVERIFY(infoOf(second, "knn").scale != infoOf(first, "knn").scale);
        QVERIFY(std::ranges::equal(valuesOf(second, "knn"), valuesOf(first, "knn"), std::less{}));
        QCOMPARE(infoOf(second, "gen").scale, infoOf(first, "gen").scale);

        session.chooseScoreSettings({.genGamma = 0.5, .neighbour = 70});
        const SnapshotPtr third = session.wait();
        QVERIFY(valuesOf(third, "gen") != valuesOf(first, "gen"));
        VERIFY_CONTAINS(QString::fromStdString(infoOf(third, "knn").unavailable), "at most 40");
        QCOMPARE(third->activeScore, 0);

        session.chooseScoreSettings({});
        session.addSet(folder_ / "fit", Role::Fit);
        VERIFY_CONTAINS(QString::fromStdString(infoOf(session.wait(), "knn").note),
                        "Fitted on 60 fit images");
        QCOMPARE(session.wait()->progress.done, 140);
        session.chooseScoreSettings({.genClasses = 2.5});
        VERIFY_CONTAINS(QString::fromStdString(session.wait()->refusals.at(0).message), "whole number");
    }

    void copiesOfAnIdImageCountOnceTowardsACut() {
        const test::ScratchFolder folder;
        for (int copy = 0; copy < 10; ++copy) {
            test::writeImages(folder / ("day" + std::to_string(copy)), 6);
        }
        Session session;
        session.openModel(model());
        session.addSet(folder.path(), Role::Id);
        const SnapshotPtr snapshot = session.wait();
        VERIFY_CONTAINS(QString::fromStdString(chooseCut(*snapshot, KeepConfidently{}).remark),
                        "there are 6");
        VERIFY_CONTAINS(QString::fromStdString(snapshot->sets[0].notes.back()), "54 of its images repeat");
    }

    void underAThresholdFileNoFigureRestsOnAFittedImage() {
        const test::ScratchFolder folder;
        Session session;
        session.openModel(model());
        session.addSet(folder_ / "id", Role::Id);
        session.chooseScore("knn");
        const SnapshotPtr before = session.wait();
        exportThreshold(*before, KeepShare{}, folder / "knn.json");
        session.applyRule(readThreshold(folder / "knn.json"));
        QVERIFY(session.wait()->rule);
        QCOMPARE(*session.wait()->idScores, *before->idScores);
        session.setRole(before->sets[0].id, Role::Audit);
        VERIFY_NEAR(session.wait()->sets[0].sortedScores->front(), 0, 1e-6);
    }

    void trapATemperatureChangesConfidenceAndNoScore() {
        Session session;
        session.openModel(model());
        session.addSet(folder_ / "id", Role::Id);
        const SnapshotPtr before = session.wait();
        session.chooseTemperature({.value = 2});
        const SnapshotPtr after = session.wait();
        QCOMPARE(after->sets[0].columns->scores, before->sets[0].columns->scores);
        double sum = 0;
        const std::span<const float> logits = after->outputsOf(after->sets[0], 3).logits;
        for (const double logit : logits) {
            sum += std::exp(logit / 2);
        }
        VERIFY_NEAR(after->sets[0].columns->confidence[3], std::exp(std::ranges::max(logits) / 2.0) / sum,
                    1e-12);
    }

    void oneThresholdJudgesEachSetAsItsOwnPoolWould() {
        Session session;
        session.openModel(model());
        session.addSet(folder_ / "id", Role::Id);
        session.addSet(folder_ / "near", Role::Ood);
        session.addSet(folder_ / "far", Role::Ood);
        session.chooseScore("rtl");
        const SnapshotPtr snapshot = session.wait();
        for (const std::size_t set : {1, 2}) {
            const SetId partner = snapshot->sets[set].id;
            const std::vector<PoolPoint> pool = poolFit(*snapshot, snapshot->activeScore, partner);
            QCOMPARE(pool.size(), 110);
            for (const PoolPoint& point : pool) {
                if (point.image.set != partner) {
                    continue;
                }
                const double shown = valuesOf(snapshot, "rtl", set).at(point.image.index);
                QCOMPARE(std::ranges::count_if(*snapshot->idScores, [&](double id) { return id < shown; }),
                         std::ranges::count_if(pool, [&](const PoolPoint& id) {
                             return id.image.set != partner && id.fitted < point.fitted;
                         }));
            }
        }
    }

    void perturbingScoresMatchPyTorch() {
        const QJsonObject expected =
            QJsonDocument::fromJson(
                QByteArray::fromStdString(test::readFile(test::fixture("scores/perturbing.json"))))
                .object();
        for (const auto& [file, id] :
             {std::pair{"temperature.pt", "odin"}, {"deconf_c.safetensors", "deconf_perturbed"}}) {
            Session session;
            session.openModel(model(file));
            session.addSet(test::fixture("scores/images"), Role::Id);
            session.addSet(folder_ / "far", Role::Ood);
            session.chooseScoreSettings({.odinTemperature = 2, .odinEpsilon = 0.05});
            session.chooseScore(id);
            const SnapshotPtr snapshot = session.wait();
            QVERIFY2(infoOf(snapshot, id).isReady, infoOf(snapshot, id).unavailable.c_str());
            for (int index = 0; index < 6; ++index) {
                VERIFY_NEAR(valuesOf(snapshot, id).at(index), expected[id][index].toDouble(), 1e-5);
            }
            if (infoOf(snapshot, id).fitted) {
                VERIFY_CONTAINS(QString::fromStdString(infoOf(snapshot, id).note),
                                QString("is %1, ").arg(expected["epsilon"].toDouble()));
            }
        }
    }

    void aCancelledPerturbationGoesOnFromWhereItWas() {
        ModelRequest slow = model();
        slow.preprocessing.size = PixelSize{256, 256};
        slow.device.kind = DeviceChoice::Kind::Cpu;
        std::atomic<Session*> toCancel = nullptr;
        Session session([&] {
            if (Session* running = toCancel;
                running != nullptr && running->snapshot()->progress.activity == Activity::Analysing) {
                toCancel.exchange(nullptr)->cancel();
            }
        });
        Session unbroken;
        for (Session* each : {&session, &unbroken}) {
            each->openModel(slow);
            each->addSet(folder_ / "id", Role::Id);
            each->wait();
        }
        toCancel = &session;
        session.requestScores({"odin"});
        const SnapshotPtr stopped = session.wait();
        QVERIFY(!infoOf(stopped, "odin").isReady && !infoOf(stopped, "odin").isRequested);

        session.chooseScore("odin");
        unbroken.chooseScore("odin");
        for (std::size_t index = 0; index < 80; ++index) {
            VERIFY_NEAR(valuesOf(session.wait(), "odin").at(index),
                        valuesOf(unbroken.wait(), "odin").at(index), 1e-8);
        }
    }

    void aFileThatChangesBeforeItsSecondPassIsNotMixedIn() {
        const test::ScratchFolder folder;
        test::writeImages(folder.path(), 5);
        Session session;
        session.openModel(model());
        session.addSet(folder.path(), Role::Id);
        session.wait();
        test::writeNoise(folder / "2.png", 99);
        session.chooseScore("odin");
        VERIFY_CONTAINS(QString::fromStdString(infoOf(session.wait(), "odin").unavailable), "2.png");
    }

    void theActiveScoreIsWholeInEverySnapshot() {
        const std::array ids{"auto", "gen", "knn", "vim", "scale", "rtl_pp", "odin"};
        std::mt19937 random(1);
        std::atomic<Session*> watched = nullptr;
        std::atomic<int> broken = 0;
        Session session([&] {
            if (const Session* running = watched) {
                broken += activeScoreIsWhole(*running->snapshot()) ? 0 : 1;
            }
        });
        watched = &session;
        const auto anySet = [&] {
            const SnapshotPtr now = session.snapshot();
            return now->sets.empty() ? SetId{} : now->sets[random() % now->sets.size()].id;
        };
        const std::array<std::function<void()>, 13> actions{
            [&] { session.openModel(model(random() % 3 > 0 ? "padded.th" : "deconf_c.safetensors")); },
            [&] { session.addSet(folder_ / "id", Role::Id); },
            [&] {
                session.addSet(folder_ / (random() % 2 == 0 ? "near" : "fit"), allRoles.at(random() % 4));
            },
            [&] { session.removeSet(anySet()); },
            [&] { session.setRole(anySet(), allRoles.at(random() % 4)); },
            [&] { session.splitSet({.set = anySet()}); },
            [&] { session.chooseScore(ids.at(random() % ids.size())); },
            [&] { session.requestScores({ids.at(random() % ids.size()), "react"}); },
            [&] { session.chooseScoreSettings({.genGamma = 0.1 * static_cast<double>(1 + random() % 2)}); },
            [&] { session.cancel(); },
            [&] { session.resume(); },
            [&] { session.wait(); },
            [&] { QTest::qSleep(3); }};
        for (int step = 0; step < 300; ++step) {
            actions.at(random() % actions.size())();
        }
        session.resume();
        const SnapshotPtr last = session.wait();
        QCOMPARE(broken.load(), 0);
        QCOMPARE(last->progress.activity, Activity::Idle);
        QVERIFY(std::ranges::all_of(last->refusals, &Refusal::causedByInput));
    }
};
OODSCOPE_TEST(ScoreBoardTest)

#include "score_board_test.moc"
