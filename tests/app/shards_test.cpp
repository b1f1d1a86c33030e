#include "tests/app/cli_call.h"
#include "tests/support/scenes.h"

namespace oodscope::test {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> chunksUnder(const fs::path& folder) {
    std::vector<fs::path> chunks;
    std::ranges::copy_if(fs::recursive_directory_iterator(folder), std::back_inserter(chunks),
                         [](const fs::path& file) { return file.extension() == ".oodchunk"; });
    return chunks;
}

} // namespace

class ShardsTest : public QObject {
    Q_OBJECT

    ScratchFolder folder_;
    Arguments job_;

    fs::path shard(int number) const { return folder_ / ("shard-" + std::to_string(number) + ".oodscope"); }
    CliResult runShard(int number, const fs::path& file, const Arguments& more = {}) const {
        return callCli(job_ + more + Arguments{"--shard", std::to_string(number) + "/3", "--save", file});
    }
    CliResult merge(const Arguments& arguments) const {
        return callCli(Arguments{"merge", "--save", folder_ / "refused.oodscope"} + arguments);
    }

private slots:
    void initTestCase() {
        writeColourClasses(folder_ / "id", 20);
        writeColourClasses(folder_ / "ood", 6, 500);
        writeFile(folder_ / "ood/broken.png", "not a picture");
        job_ = {"score",  fixture("models/basic.safetensors"),
                "--id",   folder_ / "id",
                "--ood",  folder_ / "ood",
                "--size", "32"};
        for (const int number : {1, 2, 3}) {
            VERIFY_RAN(runShard(number, shard(number)));
        }
    }

    void mergedShardsEqualOneRunWithoutRunningTheModel() {
        const Arguments results{"--scores", "auto,energy,knn", "--keep", "0.9", "--split",
                                "0.3",      "--no-cache"};
        VERIFY_RAN(callCli(job_ + results + Arguments{"--csv", folder_ / "one.csv"}));
        fs::create_directory(folder_ / "out");
        VERIFY_RAN(
            callCli(Arguments{"merge", shard(3), shard(1), shard(2), "--save", folder_ / "out/all.oodscope",
                              "--csv", folder_ / "merged.csv", "--json", folder_ / "merged.json"} +
                    results));
        const QList<CsvRow> one = readPlainCsv(folder_ / "one.csv");
        const QList<CsvRow> merged = readPlainCsv(folder_ / "merged.csv");
        QCOMPARE(merged.size(), 42 + 18);
        QCOMPARE(one.size(), merged.size());
        for (const CsvRow& row : one) {
            const CsvRow other = rowFor(merged, row["set"], row["path"]);
            QCOMPARE(other["accepted"] + other["predicted"], row["accepted"] + row["predicted"]);
            for (const char* column : {"confidence", "score_auto", "score_energy", "score_knn"}) {
                VERIFY_NEAR(other[column].toDouble(), row[column].toDouble(), 1e-4);
            }
        }
        const QJsonValue json = readJson(folder_ / "merged.json");
        QCOMPARE(json["run"]["from_cache"].toInt(), 78);
        QCOMPARE(json["problems"][0]["path"].toString(), "broken.png");

        // The workspace takes its outputs with it.
        fs::rename(folder_ / "out", folder_ / "moved");
        VERIFY_RAN(callCli(
            {"score", folder_ / "moved/all.oodscope", "--no-cache", "--json", folder_ / "moved.json"}));
        QCOMPARE(QJsonValue(readJson(folder_ / "moved.json"))["run"]["from_cache"].toInt(), 78);
    }

    void namesWhatIsMissingRepeatedOrOfAnotherJob() {
        const CliResult missing = merge({shard(2)});
        QCOMPARE(missing.exitCode, 2);
        VERIFY_CONTAINS(missing.err, "Of 3 shards, 1,3 are missing");
        VERIFY_CONTAINS(merge({shard(1), shard(2), shard(3), shard(2)}).err, "(shard 2 of 3) is given twice");
        VERIFY_RAN(runShard(1, folder_ / "odd.oodscope", {"--bgr"}));
        const QString odd = merge({folder_ / "odd.oodscope", shard(2), shard(3)}).err;
        VERIFY_CONTAINS(odd, "odd.oodscope (shard 1 of 3) differs");
        VERIFY_CONTAINS(odd, "preprocessing");
        VERIFY_CONTAINS(odd, "Run 1 again");
        QVERIFY(!fs::exists(folder_ / "refused.oodscope"));
    }

    void aShardThatCouldNotFinishIsNamedAndGoesOn() {
        const fs::path file = folder_ / "again.oodscope";
        const fs::path outputs = folder_ / "again.oodscope.outputs";
        writeFile(outputs, "in the way");
        VERIFY_CONTAINS(runShard(1, file).err, "cannot be written");
        VERIFY_CONTAINS(merge({file, shard(2), shard(3)}).err, "(shard 1 of 3) is unfinished");
        fs::remove(outputs);
        VERIFY_CONTAINS(runShard(1, file).out, "of which 0 were stored already");
        QVERIFY(!runShard(1, file).out.contains("of which 0 were"));
        QCOMPARE(chunksUnder(outputs).size(), 1);

        fs::resize_file(chunksUnder(outputs).front(), 100);
        VERIFY_CONTAINS(merge({file, shard(2), shard(3)}).err, "has the outputs of only 0 of");
    }

    void refusesAModelThatHasChangedSinceTheShards() {
        fs::copy_file(fixture("models/basic.safetensors"), folder_ / "model.safetensors");
        VERIFY_RAN(callCli({"score", folder_ / "model.safetensors", "--id", folder_ / "id", "--shard", "1/1",
                            "--save", folder_ / "only.oodscope"}));
        fs::copy_file(fixture("models/resnext.safetensors"), folder_ / "model.safetensors",
                      fs::copy_options::overwrite_existing);
        VERIFY_CONTAINS(
            callCli({"merge", folder_ / "only.oodscope", "--save", folder_ / "changed.oodscope"}).err,
            "has changed since they ran");
    }

    void aWrongCallLeavesTheWorkspaceAsItWas() {
        const fs::path mine = folder_ / "mine.oodscope";
        const Arguments wrong{"merge", shard(1), shard(2), shard(3), "--save", mine, "--hold-out", "nothing"};
        QCOMPARE(callCli(wrong).exitCode, 2);
        QVERIFY(!fs::exists(mine));
        VERIFY_RAN(callCli(
            {"score", fixture("models/basic.safetensors"), "--audit", folder_ / "ood", "--save", mine}));
        QCOMPARE(callCli(wrong).exitCode, 2);
        VERIFY_RAN(callCli({"score", mine, "--json", folder_ / "mine.json"}));
        const QJsonArray sets = readJson(folder_ / "mine.json")["sets"].toArray();
        QCOMPARE(sets.size(), 1);
        QCOMPARE(sets[0]["role"].toString(), "audit");
    }

    void refusesWrongCalls() {
        for (const char* wrong : {"0/3", "4/3", "1/3x"}) {
            VERIFY_CONTAINS(callCli(job_ + Arguments{"--shard", wrong, "--save", shard(9)}).err,
                            "I from 1 to N");
        }
        VERIFY_CONTAINS(callCli(job_ + Arguments{"--shard", "1/3"}).err, "give --save too");
        VERIFY_CONTAINS(runShard(1, shard(1), {"--csv", folder_ / "x.csv"}).err, "give this to merge");
        VERIFY_CONTAINS(runShard(1, shard(2)).err, "holds shard 2 of 3");
        VERIFY_CONTAINS(callCli({"score", shard(1)}).err, "is only shard 1 of 3");
        VERIFY_CONTAINS(callCli({"merge", shard(1), shard(2), shard(3), "--save", shard(1)}).err,
                        "among the shards");
    }
};

OODSCOPE_TEST(ShardsTest)

} // namespace oodscope::test

#include "shards_test.moc"
