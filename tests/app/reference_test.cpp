#include "pipeline/session.h"
#include "tests/app/cli_call.h"

using namespace oodscope;
using namespace oodscope::test;

namespace {

constexpr std::array setNames{"cifar10-test", "cifar100", "tinyimagenet", "mnist"};

Arguments scoreCifar() {
    return Arguments{"score", realData("cifar/resnet20.th"), "--size", "32", "--crop", "1"} +
           Arguments{"--interpolation",   "bilinear", "--mean",
                     "0.485,0.456,0.406", "--std",    "0.229,0.224,0.225"};
}

/// Over the ID images.
double deviationOf(const QList<CsvRow>& rows, const QString& column) {
    double count = 0;
    double sum = 0;
    double squares = 0;
    for (const CsvRow& row : rows) {
        if (row["set"] == setNames[0]) {
            const double value = row[column].toDouble();
            ++count;
            sum += value;
            squares += value * value;
        }
    }
    return std::sqrt(squares / count - sum * sum / (count * count));
}

bool isResized(const CsvRow& row) {
    return !row["set"].startsWith("cifar");
}

} // namespace

// A published ResNet-20 on CIFAR-10, against values from PyTorch, NumPy and scikit-learn.
class ReferenceTest : public QObject {
    Q_OBJECT

    ScratchFolder folder_;
    QJsonValue figures_;
    QList<CsvRow> rows_;
    QJsonValue referenceFigures_;
    QList<CsvRow> referenceRows_;

private slots:
    void initTestCase() {
        REQUIRE_REAL_DATA();
        Arguments sets{"--fit", realData("cifar/cifar10-fit")};
        for (const char* name : setNames) {
            sets = sets +
                   Arguments{name == std::string(setNames[0]) ? "--id" : "--ood", realData("cifar") / name};
        }
        VERIFY_RAN(callCli(scoreCifar() + sets +
                           Arguments{"--scores", "all", "--temperature", "fit", "--csv",
                                     folder_ / "images.csv", "--json", folder_ / "figures.json"}));
        figures_ = readJson(folder_ / "figures.json");
        rows_ = readPlainCsv(folder_ / "images.csv");
        referenceFigures_ = readJson(realData("reference/resnet20.json"));
        referenceRows_ = readPlainCsv(realData("reference/resnet20-images.csv"));
        QCOMPARE(referenceRows_.size(), 80);
    }

    void accuracyAndCalibration() {
        const QJsonValue ours = figures_["sets"][1];
        const QJsonValue reference = referenceFigures_["cifar10-test"];
        QCOMPARE(ours["accuracy"].toDouble(), 0.9173);
        for (const char* figure : {"ece", "nll", "brier"}) {
            VERIFY_NEAR(ours[figure].toDouble(), reference[figure].toDouble(), 2e-5);
        }
        VERIFY_NEAR(figures_["temperature"]["value"].toDouble(),
                    reference["temperature_fitted_on_all"].toDouble(), 1e-3);
    }

    // ODIN is left out: its gradients on 16,000 images take minutes.
    void detection() {
        int compared = 0;
        for (const QJsonValue reference : referenceFigures_["detection"].toArray()) {
            for (const QJsonValue row : figures_["detection"].toArray()) {
                if (row["score"] != reference["score"] || row["ood_set"] != reference["ood_set"]) {
                    continue;
                }
                const QString score = row["score"].toString();
                const auto context = qScopeGuard([&] {
                    if (QTest::currentTestFailed()) {
                        qInfo() << score << row["ood_set"].toString();
                    }
                });
                for (const char* figure : {"auroc", "aupr_in", "aupr_out"}) {
                    VERIFY_NEAR(row[figure].toDouble(), reference[figure].toDouble(), 1e-3);
                }
                for (const char* figure : {"tnr_at_tpr95", "fpr95_ood_positive"}) {
                    VERIFY_NEAR(row[figure].toDouble(), reference[figure].toDouble(), 5e-3);
                }
                // The reference has five decimals. RTL is shown on the scale of its first pool.
                if (score != "rtl" || row["ood_set"] == setNames[1]) {
                    VERIFY_NEAR(row["threshold"].toDouble(), reference["threshold"].toDouble(),
                                1e-3 * deviationOf(rows_, "score_" + score) + 1e-5);
                }
                ++compared;
            }
        }
        QCOMPARE(compared, 20 * 3);
    }

    void scoresImageByImage_data() {
        QTest::addColumn<QString>("column");
        for (const QString& column : referenceRows_.at(0).keys()) {
            if (column.startsWith("score_") && column != "score_odin") {
                QTest::newRow(qPrintable(column)) << column;
            }
        }
    }

    void scoresImageByImage() {
        QFETCH(const QString, column);
        const double deviation = deviationOf(rows_, column);
        for (const CsvRow& reference : referenceRows_) {
            const CsvRow row = rowFor(rows_, reference["set"], reference["path"]);
            QVERIFY(row.contains(column));
            // Our resizing gives Pillow's pixels, so resized images need no more room than the others.
            VERIFY_NEAR(row[column].toDouble(), reference[column].toDouble(), 1e-3 * deviation);
        }
    }

    void odinImageByImage() {
        for (const CsvRow& reference : referenceRows_) {
            const std::string path = (reference["set"] + "/" + reference["path"]).toStdString();
            writeFile(folder_ / "few" / path, readFile(realData("cifar") / path));
        }
        VERIFY_RAN(callCli(scoreCifar() + Arguments{"--audit", folder_ / "few", "--scores", "odin", "--csv",
                                                    folder_ / "odin.csv"}));
        const QList<CsvRow> ours = readPlainCsv(folder_ / "odin.csv");
        const double deviation = deviationOf(referenceRows_, "score_odin");
        for (const CsvRow& reference : referenceRows_) {
            const CsvRow row = rowFor(ours, "few", reference["set"] + "/" + reference["path"]);
            VERIFY_NEAR(row["score_odin"].toDouble(), reference["score_odin"].toDouble(),
                        (isResized(reference) ? 0.05 : 0.02) * deviation);
        }
    }

    void logitsImageByImage() {
        Session session;
        session.openModel({.path = realData("cifar/resnet20.th")});
        for (const char* name : setNames) {
            session.addSet(realData("cifar") / name, Role::Audit);
        }
        const SnapshotPtr snapshot = session.wait();
        for (const CsvRow& reference : referenceRows_) {
            const SetView& set =
                *std::ranges::find(snapshot->sets, reference["set"].toStdString(), &SetView::name);
            const auto index = std::ranges::find(set.images->paths, reference["path"].toStdString()) -
                               set.images->paths.begin();
            const auto logits = snapshot->outputsOf(set, index).logits;
            for (int k = 0; k < 10; ++k) {
                VERIFY_NEAR(logits[k], reference[QString("logit_%1").arg(k)].toDouble(), 2e-4);
            }
        }
    }
};
OODSCOPE_TEST(ReferenceTest)

#include "reference_test.moc"
