#include "pipeline/pool_fit.h"
#include "tests/ui/window_driver.h"
#include "ui/common/text_table.h"
#include "ui/compare/compare_page.h"
#include "ui/compare/curve_plot.h"
#include "ui/compare/pool_fit_plot.h"
#include "ui/compare/score_table.h"

#include <QAbstractItemModelTester>
#include <QDialog>
#include <QDoubleSpinBox>
#include <QHeaderView>
#include <QListWidget>
#include <QScrollBar>

using namespace oodscope;
using test::WindowDriver;

namespace {

constexpr int patience = 120'000;
constexpr int firstFigure = ScoreTableModel::FirstFigureColumn;

std::size_t indexOf(const Snapshot& snapshot, std::string_view id) {
    return std::ranges::find(snapshot.scores, id, &ScoreInfo::id) - snapshot.scores.begin();
}

/// In per cent, by counting pairs.
double aurocOf(const Snapshot& snapshot, std::string_view id, SetId outliers) {
    const std::size_t score = indexOf(snapshot, id);
    const auto& known = std::ranges::find(snapshot.sets, Role::Id, &SetView::role)->columns->scores[score];
    const auto& unknown = snapshot.find(outliers)->columns->scores[score];
    double wins = 0;
    for (const double one : known) {
        for (const double other : unknown) {
            wins += one == other ? 0.5 : static_cast<double>(one > other);
        }
    }
    return 100 * wins / static_cast<double>(known.size() * unknown.size());
}

class CompareDriver : public WindowDriver {
public:
    ScoreTable& table() { return *find<ScoreTable>("scoreTable"); }
    CompareState& compare() { return find<ComparePage>("comparePage")->compareState(); }

    void openCompare() {
        window().resize(1280, 720);
        openDemo();
        showTab("Compare");
        awaitFigures();
    }

    void awaitFigures() {
        settle();
        const auto done = [this] {
            for (std::size_t model = 0; model < compare().modelCount(); ++model) {
                const ComparisonCache& results = compare().results(model);
                const Snapshot& own = results.snapshot();
                for (std::size_t score = 0; score < own.scores.size(); ++score) {
                    if (own.scores[score].unavailable.empty() && !compare().awaitsRequest(model, score) &&
                        (results.of(score).empty() || results.isOutdated(score) ||
                         results.of(score).front().idCount != set(Role::Id).counts.scored)) {
                        return false;
                    }
                }
            }
            return true;
        };
        QVERIFY(QTest::qWaitFor(done, patience));
    }

    QModelIndex cell(std::string_view id, int column, int model = 0) {
        int row = 0;
        while (table().scores().rowAt(row).score != indexOf(snapshot(), id)) {
            ++row;
        }
        return table().scores().index(row + model, column);
    }

    void clickCell(const QModelIndex& index) {
        table().scrollTo(index);
        QTest::mouseClick(table().viewport(), Qt::LeftButton, {}, table().visualRect(index).center());
        settle();
    }
};

} // namespace

class CompareTest : public QObject {
    Q_OBJECT

    std::unique_ptr<CompareDriver> demo_;

private slots:
    void initTestCase() {
        demo_ = std::make_unique<CompareDriver>();
        demo_->openCompare();
        new QAbstractItemModelTester(&demo_->table().scores(), &demo_->table());
    }
    void cleanupTestCase() { demo_.reset(); }

    void showsEachScoreAgainstEachSetWithoutSidewaysScrolling() {
        const ScoreTableModel& scores = demo_->table().scores();
        QCOMPARE(scores.rowCount(), std::ssize(demo_->snapshot().scores));
        QCOMPARE(scores.columnCount(), firstFigure + 4);
        for (const char* id : {"auto", "msp", "knn"}) {
            double sum = 0;
            for (int column = firstFigure; column < firstFigure + 3; ++column) {
                const double auroc = aurocOf(demo_->snapshot(), id, *scores.columnAt(column)->set);
                sum += auroc;
                VERIFY_NEAR(demo_->cell(id, column).data().toDouble(), auroc, 0.051);
                const QStringList limits =
                    demo_->cell(id, column).data(ScoreTableModel::IntervalRole).toString().split("–");
                QVERIFY(limits.at(0).toDouble() < auroc && auroc <= limits.at(1).toDouble());
            }
            VERIFY_NEAR(demo_->cell(id, firstFigure + 3).data().toDouble(), sum / 3, 0.051);
        }
        QCOMPARE(demo_->table().horizontalScrollBar()->maximum(), 0);
        demo_->choose("figures", 5);
        QCOMPARE(scores.columnCount(), firstFigure + 5);
        QCOMPARE(demo_->table().horizontalScrollBar()->maximum(), 0);
        VERIFY_NEAR(demo_->cell("auto", firstFigure + 1).data().toDouble(),
                    100 * demo_->state().outlierSet()->detection->tnrAtTpr95, 0.051);
        demo_->choose("figures", 0);
    }

    void sortsTheBestFirstWhicheverWayAFigureRuns() {
        const auto topRows = [&] {
            std::vector<double> values(15);
            for (int row = 0; double& value : values) {
                value = demo_->table().scores().index(row++, firstFigure).data().toDouble();
            }
            return values;
        };
        const QHeaderView* header = demo_->table().horizontalHeader();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                          {header->sectionViewportPosition(firstFigure) + 20, 8});
        QVERIFY(std::ranges::is_sorted(topRows(), std::greater()));
        demo_->choose("figures", 2);
        QVERIFY(std::ranges::is_sorted(topRows()));
        QVERIFY(topRows().front() < topRows().back());
        demo_->choose("figures", 0);
    }

    void aClickActivatesAScoreAndItsBoxDrawsIt() {
        demo_->clickCell(demo_->cell("knn", ScoreTableModel::NameColumn));
        QCOMPARE(demo_->state().score().id, "knn");
        const auto& curves = demo_->find<CurvePlot>("rocCurves")->curves();
        QCOMPARE(curves.size(), 3);
        demo_->clickCell(demo_->cell("energy", ScoreTableModel::CurveColumn));
        QCOMPARE(demo_->state().score().id, "knn");
        QCOMPARE(curves.size(), 4);
        QCOMPARE(demo_->find<CurvePlot>("prCurves")->curves().size(), 4);
        QTest::keyClick(&demo_->table(), Qt::Key_Space);
        QCOMPARE(curves.size(), 3);
        QTest::keyClick(&demo_->table(), Qt::Key_Return);
        demo_->settle();
        QCOMPARE(demo_->state().score().id, "energy");
    }

    void perturbingScoresWaitForTheirButton() {
        demo_->clickCell(demo_->cell("odin", ScoreTableModel::NameColumn));
        QVERIFY(!demo_->snapshot().scores[indexOf(demo_->snapshot(), "odin")].isReady);
        QVERIFY(demo_->cell("odin", firstFigure).data().toString().startsWith("Not run"));
        QVERIFY(demo_->find<QWidget>("perturb")->isVisible());
    }

    void reportsThePickOnTheOtherHalf() {
        const BestScore best = *pickBestScore(demo_->snapshot());
        demo_->click("pickBest");
        QTRY_VERIFY(demo_->text("bestScore").contains(intervalText(best.heldOut.at(0).figures.auroc)));
        demo_->settle();
        QCOMPARE(demo_->snapshot().activeScore, best.score);
    }

    void parametersTakeEffectAndReset() {
        demo_->chooseScore("gen");
        const QString before = demo_->cell("gen", firstFigure).data().toString();
        auto* gamma = demo_->find<QDoubleSpinBox>("gen_gamma");
        QVERIFY(gamma->isVisible() && !demo_->find<QWidget>("knn_k")->isVisible());
        for (int step = 2; step <= 100; ++step) {
            gamma->setValue(step / 100.0);
        }
        QTRY_COMPARE_WITH_TIMEOUT(demo_->snapshot().scoreSettings.genGamma, 1.0, patience);
        demo_->awaitFigures();
        QVERIFY(demo_->text("bestScore").isEmpty());
        QVERIFY(demo_->cell("gen", firstFigure).data().toString() != before);
        demo_->click("resetScore");
        demo_->awaitFigures();
        QCOMPARE(gamma->value(), 0.1);
        QCOMPARE(demo_->cell("gen", firstFigure).data().toString(), before);
    }

    void rtlShowsItsFitAndItsChangeOnEverySet() {
        demo_->clickCell(demo_->cell("rtl", firstFigure));
        const SetView outliers = *demo_->state().outlierSet();
        QTRY_COMPARE(demo_->find<PoolFitPlot>("poolFit")->dotCount(), 1000 + outliers.counts.scored);
        const QStringList row = demo_->tableRow("poolGains", QString::fromStdString(outliers.name));
        VERIFY_NEAR(row.at(0).toDouble(), aurocOf(demo_->snapshot(), "gen", outliers.id), 0.051);
        QCOMPARE(row.at(2).startsWith("▲"), row.at(1).toDouble() > row.at(0).toDouble());

        auto* plot = demo_->find<PoolFitPlot>("poolFit");
        const QTemporaryDir folder;
        plot->save(folder.filePath("fit.png").toStdString(), PlotFormat::Png);
        QVERIFY(!QImage(folder.filePath("fit.png")).isNull());
        demo_->settle();
        QVERIFY(!demo_->find<QWidget>("inspector")->isVisible());
        const PoolPoint dot =
            poolFit(demo_->snapshot(), indexOf(demo_->snapshot(), "rtl"), outliers.id).back();
        QTest::mouseClick(
            plot, Qt::LeftButton, {},
            QPointF(plot->xAxis->coordToPixel(dot.base), plot->yAxis->coordToPixel(dot.fitted)).toPoint());
        QTRY_VERIFY(demo_->find<QWidget>("inspector")->isVisible());
        QVERIFY(demo_->state().selection());

        demo_->choose("rtlBase", 0);
        demo_->settle();
        QCOMPARE(demo_->snapshot().scoreSettings.rtlBase, "msp");
        demo_->click("resetScore");
        demo_->chooseScore("auto");
    }

    void theInspectorPutsTheActiveScoreFirst() {
        demo_->chooseScore("knn");
        demo_->state().session().chooseTemperature({.value = 2});
        demo_->showTab("Images");
        demo_->state().select(ImageRef{demo_->set(Role::Id).id, 0});
        demo_->settle();
        const auto& rows = demo_->find<TextTable>("imageScores")->rows();
        QCOMPARE(rows.size(), 9);
        QCOMPARE(rows[1].cells[0].toStdString(), demo_->state().score().title);
        QVERIFY(demo_->text("temperatureNote").contains("2.00"));
        demo_->click("allScores");
        QTRY_COMPARE(std::ssize(rows) - 1,
                     std::ranges::count(demo_->snapshot().scores, true, &ScoreInfo::isReady));
        demo_->showTab("Compare");
    }

    void theTwinMeetsTheSameSets() {
        demo_->click("openTwin");
        QTRY_COMPARE_WITH_TIMEOUT(demo_->compare().modelCount(), 2, patience);
        demo_->state().session().removeSet(demo_->set(Role::Ood).id);
        demo_->settle();
        QTRY_COMPARE_WITH_TIMEOUT(demo_->compare().modelCount(), 2, patience);
        demo_->awaitFigures();
        const Snapshot& twin = demo_->compare().results(1).snapshot();
        QCOMPARE(twin.model->decomposition, Decomposition::Derived);
        QCOMPARE(twin.sets.size(), demo_->snapshot().sets.size());
        VERIFY_NEAR(demo_->cell("msp", firstFigure, 1).data().toDouble(),
                    aurocOf(twin, "msp", demo_->set(Role::Ood).id), 0.051);
        QCOMPARE(demo_->cell("deconf_h", firstFigure, 1).data().toString().toStdString(),
                 twin.scores[indexOf(twin, "deconf_h")].unavailable);
        demo_->click("closeSecond");
        QCOMPARE(demo_->table().scores().rowCount(), std::ssize(demo_->snapshot().scores));
    }

    void theButtonRunsThePerturbingScores() {
        CompareDriver user;
        const QTemporaryDir folder;
        const std::filesystem::path root = folder.path().toStdString();
        test::copyImages(test::demoFiles().id, root / "known", 30);
        test::copyImages(test::demoFiles().outliers, root / "strange", 20);
        user.drop({test::demoFiles().model, root / "known"}, Role::Id);
        user.drop({root / "strange"}, Role::Ood);
        user.showTab("Compare");
        user.awaitFigures();
        user.click("perturb");
        user.awaitFigures();
        VERIFY_NEAR(user.cell("odin", firstFigure).data().toDouble(),
                    aurocOf(user.snapshot(), "odin", user.set(Role::Ood).id), 0.051);
        QVERIFY(!user.find<QWidget>("perturb")->isVisible());
    }

    void aSecondModelThatCannotBeOpenedSaysWhy() {
        demo_->compare().second().open(test::fixture("formats/weights.txt"));
        QTRY_VERIFY(demo_->text("secondProblem").contains("weights.txt"));
        QCOMPARE(demo_->compare().modelCount(), 1);
        demo_->click("closeSecond");
        QVERIFY(demo_->text("secondProblem").isEmpty());
    }

    void oneFolderIsEnough() {
        CompareDriver user;
        user.drop({test::demoFiles().model, test::demoFiles().id}, Role::Audit);
        user.showTab("Compare");
        user.settle();
        QVERIFY(user.text("missing").contains("ood folder"));
        user.click("offerSplit");
        user.find<QSpinBox>("fitShare")->setValue(20);
        user.find<QDialog>("splitDialog")->accept();
        user.settle();
        VERIFY_NEAR(static_cast<double>(user.set(Role::Fit).counts.scored), 200, 8);

        user.click("offerHoldOut");
        QVERIFY(!user.find<QWidget>("confirm")->isEnabled());
        user.find<QListWidget>("folders")->item(0)->setCheckState(Qt::Checked);
        user.click("confirm");
        user.awaitFigures();
        QCOMPARE(user.set(Role::Ood).origin, SetOrigin::Part);
        QCOMPARE(user.table().scores().columnCount(), firstFigure + 5);

        user.trigger("add:uniform-noise");
        user.awaitFigures();
        QVERIFY(user.table()
                    .scores()
                    .headerData(firstFigure + 1, Qt::Horizontal, Qt::DisplayRole)
                    .toString()
                    .contains("stand-in"));
    }

    void theFilteredImagesCanBeHeldOut() {
        CompareDriver user;
        user.drop({test::demoFiles().model, test::demoFiles().id}, Role::Id);
        user.settle();
        user.state().setFilter({.accepted = false});
        const std::size_t flagged = user.state().verdicts()->flagged;
        user.trigger("holdOut");
        QTRY_VERIFY(user.find<QWidget>("byFilter")->isEnabled());
        user.find<QAbstractButton>("byFilter")->click();
        user.click("confirm");
        user.settle();
        QCOMPARE(user.set(Role::Ood).counts.scored, flagged);
        QCOMPARE(user.set(Role::Id).counts.scored, 1000 - flagged);
    }
};

OODSCOPE_TEST(CompareTest)
#include "compare_test.moc"
