#include "pipeline/session.h"
#include "tests/app/cli_call.h"

using namespace oodscope;
using namespace oodscope::test;

// A published ResNet-20 on CIFAR-10, against values from PyTorch, NumPy and scikit-learn.
class ReferenceTest : public QObject {
    Q_OBJECT

    ScratchFolder folder_;

private slots:
    void initTestCase() {
        REQUIRE_REAL_DATA();
        QCOMPARE(callCli({"score",
                          realData("cifar/resnet20.th"),
                          "--id",
                          realData("cifar/cifar10-test"),
                          "--ood",
                          realData("cifar/cifar100"),
                          "--ood",
                          realData("cifar/tinyimagenet"),
                          "--ood",
                          realData("cifar/mnist"),
                          "--size",
                          "32",
                          "--crop",
                          "1",
                          "--interpolation",
                          "bilinear",
                          "--mean",
                          "0.485,0.456,0.406",
                          "--std",
                          "0.229,0.224,0.225",
                          "--scores",
                          "all",
                          "--csv",
                          folder_ / "images.csv",
                          "--json",
                          folder_ / "figures.json"})
                     .exitCode,
                 0);
    }

    void accuracyAndCalibration() {
        const QJsonValue ours = readJson(folder_ / "figures.json").value("sets")[0];
        const QJsonValue reference = readJson(realData("reference/resnet20.json")).value("cifar10-test");
        QCOMPARE(ours["accuracy"].toDouble(), 0.9173);
        for (const char* figure : {"ece", "nll", "brier"}) {
            VERIFY_NEAR(ours[figure].toDouble(), reference[figure].toDouble(), 2e-5);
        }
    }

    void detection() {
        const QJsonArray ours = readJson(folder_ / "figures.json").value("detection").toArray();
        int compared = 0;
        for (const QJsonValue reference :
             readJson(realData("reference/resnet20.json")).value("detection").toArray()) {
            for (const QJsonValue row : ours) {
                if (row["score"] != reference["score"] || row["ood_set"] != reference["ood_set"]) {
                    continue;
                }
                for (const char* figure :
                     {"auroc", "tnr_at_tpr95", "threshold", "fpr95_ood_positive", "aupr_in", "aupr_out"}) {
                    VERIFY_NEAR(row[figure].toDouble(), reference[figure].toDouble(), 1e-3);
                }
                ++compared;
            }
        }
        QCOMPARE(compared, 5 * 3);
    }

    void logitsAndScoresImageByImage() {
        Session session;
        session.openModel({.path = realData("cifar/resnet20.th")});
        for (const char* name : {"cifar10-test", "cifar100", "tinyimagenet", "mnist"}) {
            session.addSet(realData("cifar") / name, Role::Audit);
        }
        const SnapshotPtr snapshot = session.wait();
        const QList<CsvRow> ours = readPlainCsv(folder_ / "images.csv");
        const QList<CsvRow> references = readPlainCsv(realData("reference/resnet20-images.csv"));
        QCOMPARE(references.size(), 80);
        for (const CsvRow& reference : references) {
            const auto row = std::ranges::find_if(ours, [&](const CsvRow& our) {
                return our["path"] == reference["path"] && our["set"] == reference["set"];
            });
            QVERIFY(row != ours.end());
            for (const char* score :
                 {"score_msp", "score_maxlogit", "score_energy", "score_entropy", "score_gen"}) {
                VERIFY_NEAR((*row)[score].toDouble(), reference[score].toDouble(), 2e-4);
            }
            const SetView& set =
                *std::ranges::find(snapshot->sets, reference["set"].toStdString(), &SetView::name);
            const auto index = std::ranges::find(set.images->paths, reference["path"].toStdString()) -
                               set.images->paths.begin();
            const RowLocation location = set.columns->location.at(index);
            const auto logits = snapshot->outputs.at(location.chunk)
                                    .values.subspan(location.row * snapshot->model->layout.rowWidth());
            for (int k = 0; k < 10; ++k) {
                VERIFY_NEAR(logits[k], reference[QString("logit_%1").arg(k)].toDouble(), 2e-4);
            }
        }
    }
};
OODSCOPE_TEST(ReferenceTest)

#include "reference_test.moc"
