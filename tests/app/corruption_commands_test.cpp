#include "tests/app/cli_call.h"
#include "tests/support/image_folder.h"

#include <map>
#include <set>

using namespace oodscope::test;
namespace fs = std::filesystem;

namespace {

std::map<std::string, std::string> contentsOf(const fs::path& folder) {
    std::map<std::string, std::string> contents;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file()) {
            contents[entry.path().lexically_relative(folder)] = readFile(entry);
        }
    }
    return contents;
}

} // namespace

class CorruptionCommandsTest : public QObject {
    Q_OBJECT

    CliResult corrupt(const fs::path& from, const fs::path& to, const Arguments& more = {}) const {
        return callCli(
            Arguments{"corrupt", folder_ / from, folder_ / to, "--kind", "random", "--severity", "random"} +
            more);
    }

    ScratchFolder folder_;

private slots:
    void initTestCase() {
        writeImages(folder_ / "in/cat", 12);
        writeImages(folder_ / "in/dog/é, <b>", 12, 50);
        for (const char* name : {"photo.JPG", "moving.gif", "small.webp"}) {
            writeNoise(folder_ / "in" / name, 1);
        }
        writeFile(folder_ / "in/cat/broken.png", "text");
        writeFile(folder_ / "in/README.txt", "words");
    }

    void theSameSeedGivesTheSameBytesInTheSameLayout() {
        const CliResult result = corrupt("in", "a", {"--seed", "4", "--json", folder_ / "a.json"});
        VERIFY_RAN(result);
        VERIFY_CONTAINS(result.out, "Wrote 27 images");
        VERIFY_CONTAINS(result.out, "1 failed, 1 skipped");
        VERIFY_CONTAINS(result.err, "cat/broken.png");
        const auto first = contentsOf(folder_ / "a");
        for (const auto& [path, bytes] : contentsOf(folder_ / "in")) {
            const bool isCopied = path != "cat/broken.png" && path != "README.txt";
            QCOMPARE(first.contains(path == "moving.gif" ? "moving.gif.png" : path), isCopied);
        }
        QCOMPARE(first.size(), 27);
        QVERIFY(first.at("photo.JPG").starts_with("\xff\xd8") && first.at("small.webp").starts_with("RIFF"));

        // Neither the other images nor the number of threads may matter.
        fs::copy(folder_ / "in", folder_ / "fewer", fs::copy_options::recursive);
        fs::remove(folder_ / "fewer/cat/0.png");
        VERIFY_RAN(
            callProgram("env", {"OMP_NUM_THREADS=1", OODSCOPE_CLI, "corrupt", folder_ / "fewer",
                                folder_ / "b", "--kind", "random", "--severity", "random", "--seed", "4"}));
        auto rest = first;
        rest.erase("cat/0.png");
        QVERIFY(contentsOf(folder_ / "b") == rest);
        VERIFY_RAN(corrupt("in", "c", {"--seed", "5"}));
        QVERIFY(contentsOf(folder_ / "c") != first);

        std::set<QString> kinds;
        std::set<int> severities;
        for (const auto& image : readJson(folder_ / "a.json")["images"].toArray()) {
            kinds.insert(image.toObject()["kind"].toString());
            severities.insert(image.toObject()["severity"].toInt());
        }
        QVERIFY(kinds.size() >= 9);
        QCOMPARE(severities, (std::set{1, 2, 3, 4, 5}));
    }

    void itNeverWritesOverItsInput() {
        const auto before = contentsOf(folder_ / "in");
        fs::create_directory_symlink(folder_ / "in", folder_ / "link");
        fs::create_directories(folder_ / "trap");
        fs::create_directory_symlink(folder_ / "in/cat", folder_ / "trap/cat");
        for (const char* target : {"in", "in/new", "link", "link/new", "trap", ".", "in/../in/"}) {
            QVERIFY2(corrupt("in", target).exitCode == 2, target);
        }
        QCOMPARE(corrupt("in", "d", {"--json", folder_ / "in/README.txt"}).exitCode, 2);
        QCOMPARE(
            callCli({"corrupt", folder_ / "in", folder_ / "d", "--kind", "fog", "--severity", "6"}).exitCode,
            2);
        QVERIFY(contentsOf(folder_ / "in") == before);
        QVERIFY(!fs::exists(folder_ / "in/new") && !fs::exists(folder_ / "d"));
    }

    void shiftStartsFromWhatScoreGives() {
        writeImages(folder_ / "id/0", 20);
        writeImages(folder_ / "id/1", 20, 100);
        writeImages(folder_ / "ood", 10, 200);
        const Arguments inputs{fixture("models/padded.th"),
                               "--size",
                               "16",
                               "--mean",
                               "0.5",
                               "--std",
                               "0.25",
                               "--id",
                               folder_ / "id",
                               "--ood",
                               folder_ / "ood",
                               "--scores",
                               "energy",
                               "--keep",
                               "0.8"};
        VERIFY_RAN(callCli(Arguments{"score"} + inputs + Arguments{"--json", folder_ / "score.json"}));
        const CliResult result = callCli(Arguments{"shift"} + inputs +
                                         Arguments{"--kinds", "snow,fog", "--json", folder_ / "shift.json"});
        VERIFY_RAN(result);
        VERIFY_CONTAINS(result.out, "The mean over 2 kinds");
        const QJsonObject score = readJson(folder_ / "score.json");
        const QJsonObject shift = readJson(folder_ / "shift.json");
        QCOMPARE(shift["kinds"].toObject().keys(), (QStringList{"fog", "snow"}));
        QCOMPARE(shift["mean"].toArray().size(), 6);
        QCOMPARE(shift["threshold"].toDouble(), score["verdict"]["threshold"].toDouble());
        VERIFY_NEAR(shift["mean"][0]["auroc"]["ood"].toDouble(-1), score["detection"][0]["auroc"].toDouble(),
                    1e-9);
        VERIFY_NEAR(shift["mean"][0]["rejected"].toDouble(), 7.0 / 40, 1e-9); // ⌈0.8 × 41⌉ of 40 are kept.
        QCOMPARE(callCli(Arguments{"shift"} + inputs + Arguments{"--set", "ood"}).exitCode, 2);
        VERIFY_CONTAINS(
            callCli(Arguments{"shift"} + inputs + Arguments{"--pick-best", "--threshold", "3"}).err,
            "excludes");
    }
};

OODSCOPE_TEST(CorruptionCommandsTest)
#include "corruption_commands_test.moc"
