#include "core/error.h"
#include "pipeline/comparison.h"
#include "tests/support/test_support.h"

#include <random>

using namespace oodscope;

namespace {

using Draw = std::function<double(std::size_t score, ContentId content)>;

Snapshot withScores(std::size_t count) {
    Snapshot snapshot;
    snapshot.scores.assign(count, ScoreInfo{.isReady = true});
    return snapshot;
}

SetView& addSet(Snapshot& snapshot, Role role, std::size_t images, const Draw& draw) {
    SetColumns columns;
    columns.state.assign(images, ImageState::Scored);
    columns.scores.resize(snapshot.scores.size());
    for (std::size_t index = 0; index < images; ++index) {
        columns.content.push_back(ContentId{snapshot.sets.size() * 1'000'000 + index});
        for (std::size_t score = 0; score < snapshot.scores.size(); ++score) {
            columns.scores[score].edit().push_back(draw(score, columns.content.back()));
        }
    }
    SetView& set = snapshot.sets.emplace_back();
    set.id = SetId{static_cast<std::uint32_t>(snapshot.sets.size() - 1)};
    set.role = role;
    set.counts = {.found = images, .scored = images};
    set.columns = std::make_shared<const SetColumns>(std::move(columns));
    return set;
}

Draw always(double value) {
    return [value](std::size_t, ContentId) { return value; };
}

} // namespace

class ComparisonTest : public QObject {
    Q_OBJECT

private slots:
    void takesTheScoredImagesOfAllIdSets() {
        Snapshot snapshot = withScores(1);
        addSet(snapshot, Role::Id, 30, always(2));
        addSet(snapshot, Role::Id, 10, always(0));
        addSet(snapshot, Role::Fit, 10, always(0));
        addSet(snapshot, Role::Audit, 10, always(0));
        SetView& outliers = addSet(snapshot, Role::Ood, 20, always(1));
        SetColumns columns = *outliers.columns;
        columns.state[0] = ImageState::Failed;
        columns.scores[0].edit()[0] = std::nan("");
        outliers.columns = std::make_shared<const SetColumns>(columns);

        const std::vector<Comparison> all = compareWithEachSet(snapshot, 0);
        QCOMPARE(all.size(), 1);
        QCOMPARE(all[0].idCount, 40);
        QCOMPARE(all[0].outlierCount, 19);
        QCOMPARE(all[0].figures.auroc.value, 0.75);
        QCOMPARE(all[0].roc.size(), 4);
        QCOMPARE(all[0].prIn.front().recall, 0.75);
        QCOMPARE(all[0].prOut.back().precision, 19.0 / 59);
        QCOMPARE(compareScore(snapshot, 0, outliers.id)->figures.auroc.low, all[0].figures.auroc.low);
    }

    void hasNoAnswerWithAnEmptySideOrAScoreThatIsNotReady() {
        Snapshot snapshot = withScores(2);
        snapshot.scores[1].isReady = false;
        const SetId outliers = addSet(snapshot, Role::Ood, 20, always(1)).id;
        QVERIFY(!compareScore(snapshot, 0, outliers));
        QVERIFY(!pickBestScore(snapshot));
        addSet(snapshot, Role::Id, 20, always(1));
        QVERIFY(!compareScore(snapshot, 0, addSet(snapshot, Role::Ood, 0, always(1)).id));
        QVERIFY(!compareScore(snapshot, 0, SetId{99}));
        QVERIFY(!compareScore(snapshot, 1, outliers));
        QCOMPARE(pickBestScore(snapshot)->heldOut.at(0).figures.auroc.value, 0.5);
    }

    void stopsWhenAsked() {
        Snapshot snapshot = withScores(1);
        addSet(snapshot, Role::Id, 20, always(1));
        addSet(snapshot, Role::Ood, 20, always(0));
        std::stop_source source;
        source.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, compareWithEachSet(snapshot, 0, source.get_token()));
        QVERIFY_THROWS_EXCEPTION(Cancelled, pickBestScore(snapshot, {}, source.get_token()));
    }

    void picksOnOneHalfAndNeverAPooledScore() {
        Snapshot snapshot = withScores(4);
        snapshot.scores[1].kind = ScoreKind::Pooled;
        addSet(snapshot, Role::Id, 100, always(0));
        addSet(snapshot, Role::Ood, 100, [](std::size_t score, ContentId content) {
            const std::array choosing{0, -1, 1, -1};
            const std::array reporting{0, -1, -1, 1};
            return (isInChoosingHalf(content) ? choosing : reporting)[score];
        });
        const BestScore best = *pickBestScore(snapshot);
        QCOMPARE(best.score, 3);
        QCOMPARE(best.candidates, 3);
        QCOMPARE(best.heldOut.at(0).figures.auroc.value, 0.0);
        QCOMPARE(best.defaultHeldOut.at(0).figures.auroc.value, 0.5);
        QCOMPARE(pickBestScore(snapshot, std::array<std::size_t, 2>{0, 2})->score, 0);
    }

    void standInsDecideOnlyWhenAlone() {
        Snapshot snapshot = withScores(1);
        addSet(snapshot, Role::Id, 20, always(0));
        addSet(snapshot, Role::Ood, 20, always(-1)).origin = SetOrigin::StandIn;
        const auto mean = [&] {
            return *meanOver(decidingSets(snapshot), compareWithEachSet(snapshot, 0),
                             &DetectionEstimates::auroc);
        };
        QCOMPARE(mean(), 1.0);
        addSet(snapshot, Role::Ood, 20, always(0));
        addSet(snapshot, Role::Ood, 50, always(1));
        QCOMPARE(mean(), 0.25);
    }

    // Every score is noise, so the truth is 0.5.
    void trapAScorePickedByLookingAtOodFlattersItself() {
        std::mt19937 random(1);
        const Draw noise = [&](std::size_t, ContentId) { return std::normal_distribution()(random); };
        constexpr int trials = 40;
        double flattered = 0;
        double reported = 0;
        for (int trial = 0; trial < trials; ++trial) {
            Snapshot snapshot = withScores(10);
            addSet(snapshot, Role::Id, 60, noise);
            const SetId outliers = addSet(snapshot, Role::Ood, 60, noise).id;
            double highest = 0;
            for (std::size_t score = 0; score < snapshot.scores.size(); ++score) {
                highest = std::max(highest, compareScore(snapshot, score, outliers)->figures.auroc.value);
            }
            flattered += highest / trials;
            reported += pickBestScore(snapshot)->heldOut.at(0).figures.auroc.value / trials;
        }
        QVERIFY(flattered > 0.56);
        VERIFY_NEAR(reported, 0.5, 0.03);
    }
};

OODSCOPE_TEST(ComparisonTest)
#include "comparison_test.moc"
