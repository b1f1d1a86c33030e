#include "tests/app/cli_call.h"
#include "tests/support/image_folder.h"

using namespace oodscope::test;
namespace fs = std::filesystem;

class OwnFilesTest : public QObject {
    Q_OBJECT

    ScratchFolder folder_;
    Arguments score_{"score", fixture("models/padded.th"), "--json", folder_ / "out.json",
                     "--csv", folder_ / "out.csv"};

    QJsonValue json() const { return readJson(folder_ / "out.json"); }

private slots:
    void initTestCase() {
        writeImages(folder_ / "data/train", 25, 0);
        writeImages(folder_ / "data/val", 25, 100);
        writeImages(folder_ / "data/test/cam1", 3, 200);
        writeImages(folder_ / "data/test/cam2", 2, 124);
    }

    void aDatasetWithALabelFile() {
        writeFile(folder_ / "labels.csv", "image;label\nval\\0;3\nval\\1;4\ntrain/0.png;2\nval/gone.png;1\n");
        const CliResult result =
            callCli(score_ + Arguments{"--dataset", folder_ / "data", "--labels", folder_ / "labels.csv"});
        VERIFY_RAN(result);
        VERIFY_CONTAINS(result.err, "train as fit, val as id, test as audit");
        VERIFY_CONTAINS(result.out, "match no image: 1 of 4");
        VERIFY_CONTAINS(result.out, "no label for 23 of its 25");
        VERIFY_CONTAINS(result.out, "Sub-folder of test");
        QCOMPARE(rowFor(readPlainCsv(folder_ / "out.csv"), "val", "1.png")["label"], "4");
        QCOMPARE(json()["sets"][1]["labelled"].toInt(), 2);
        QCOMPARE(json()["sets"][2]["folders"][0]["scored"].toInt(), 3);

        VERIFY_CONTAINS(result.out.trimmed().section('\n', -1),
                        "Warning: 1 image of test (audit) is in val (id)");
        QCOMPARE(json()["overlaps"][0]["example"].toString(), "cam2/0.png");
        QCOMPARE(json()["overlaps"][0]["twin"].toString(), "24.png");
    }

    void aWholeDatasetInOneRoleIsPointedOut() {
        VERIFY_CONTAINS(callCli(score_ + Arguments{"--id", folder_ / "data"}).err, "With --dataset");
    }

    void filesMakeOneSet() {
        VERIFY_RAN(callCli(score_ + Arguments{"--audit", folder_ / "data/val/1.png",
                                              folder_ / "data/val/2.png", folder_ / "data/test"}));
        QCOMPARE(json()["sets"][1]["name"].toString(), "2 files");
        VERIFY_RAN(callCli({"score", "--audit", folder_ / "data/val/1.png", fixture("models/padded.th")}));
    }

    void labelsThatMatchNothingAreAWrongCall() {
        writeFile(folder_ / "other.csv", "elsewhere/0.png,1\n");
        const CliResult result =
            callCli(score_ + Arguments{"--id", folder_ / "data/val", "--labels", folder_ / "other.csv"});
        QCOMPARE(result.exitCode, 2);
        VERIFY_CONTAINS(result.err, "first elsewhere/0.png on line 1");
    }

    void cifarUnderOtherNamesIsOfferedItsOrder() {
        REQUIRE_REAL_DATA();
        const std::vector<fs::path> classes(fs::directory_iterator(realData("cifar/cifar10-fit")), {});
        fs::create_directory(folder_ / "reversed");
        for (const fs::path& own : classes) {
            const std::string name = own.filename().string();
            fs::create_directory_symlink(own, folder_ / "reversed" / std::string(name.rbegin(), name.rend()));
        }
        const Arguments call{"score",   realData("cifar/resnet20.th"),
                             "--audit", folder_ / "reversed",
                             "--size",  "32",
                             "--crop",  "1",
                             "--mean",  "0.485,0.456,0.406",
                             "--std",   "0.229,0.224,0.225",
                             "--json",  folder_ / "out.json"};
        VERIFY_CONTAINS(callCli(call).out, "add --accept-mapping");
        QVERIFY(json()["sets"][0]["accuracy"].toDouble() < 0.4);
        QCOMPARE(json()["label_offer"]["classes"]["kcurt"].toInt(), 9);

        VERIFY_RAN(callCli(call + Arguments{"--accept-mapping"}));
        QVERIFY(json()["sets"][0]["accuracy"].toDouble() > 0.95);
        QCOMPARE(json()["model"]["classes"][3].toString(), "tac");
        QVERIFY(json()["label_offer"].isNull() && json()["accepted_mapping"].isObject());
    }
};
OODSCOPE_TEST(OwnFilesTest)

#include "own_files_test.moc"
