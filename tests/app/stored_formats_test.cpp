#include "pipeline/lessons/lesson.h"
#include "store/cache_chunk.h"
#include "tests/app/cli_call.h"

#include <cstring>

using namespace oodscope;
using namespace oodscope::test;
namespace fs = std::filesystem;

// Files that earlier releases wrote. ApplyTest has the threshold file's, and WorkspaceTest the workspace's.
class StoredFormatsTest : public QObject {
    Q_OBJECT

    ScratchFolder folder_;
    QList<CsvRow> recorded_ = readPlainCsv(fixture("stored/model.csv"));

private slots:
    void trainedModelsGiveTheNumbersThatTheyGave() {
        QCOMPARE(recorded_.size(), 12);
        for (const char* model : {"stored/model-v1.safetensors", "stored/model-v2.safetensors"}) {
            VERIFY_RAN(callCli({"score", fixture(model), "--audit", fixture("stored/images"), "--scores",
                                "msp,deconf_h", "--no-cache", "--csv", folder_ / "now.csv"}));
            const QList<CsvRow> rows = readPlainCsv(folder_ / "now.csv");
            for (const CsvRow& then : recorded_) {
                const CsvRow now = rowFor(rows, then["set"], then["path"]);
                QCOMPARE(now["predicted"], then["predicted"]);
                for (const char* column : {"confidence", "g", "score_msp", "score_deconf_h"}) {
                    VERIFY_NEAR(now[column].toDouble(), then[column].toDouble(), 1e-3);
                }
            }
        }
    }

    void aStoppedTrainingGoesOn() {
        fs::copy(fixture("stored/stopped-v1.resume"), folder_ / "m.safetensors.resume");
        const CliResult resumed =
            callCli({"train", "--data", fixture("stored/images"), "--from",
                     fixture("models/basic.safetensors"), "--size", "8", "--val-share", "0", "--head",
                     "deconf-c", "--epochs", "60", "--out", folder_ / "m.safetensors"});
        VERIFY_RAN(resumed);
        const QString said = resumed.out + resumed.err;
        QVERIFY(!said.contains("Epoch 1 of") && said.contains("Epoch 60 of"));
    }

    void aCacheChunkGivesItsRows() {
        const fs::path stored = *fs::directory_iterator(fixture("stored/chunk-v1"));
        fs::copy(stored, folder_.path());
        ChunkFile::Header header;
        std::memcpy(&header, readFile(stored).data(), sizeof header);
        const auto opened = ChunkFile::open(folder_ / stored.filename(), header.owner);
        QVERIFY(opened);
        const std::optional<OutputChunk> chunk = opened->first.loadRows();
        QVERIFY(chunk);
        // Three logits, the features, three values of h, and then g.
        const std::size_t atG = header.owner.rowWidth - sizeof(ContentId) / sizeof(float) - 1;
        std::vector<float> found;
        std::vector<float> expected;
        for (std::size_t row = 0; const CsvRow& then : recorded_) {
            found.push_back(chunk->values[row++ * header.owner.rowWidth + atG]);
            expected.push_back(then["g"].toFloat());
        }
        QVERIFY(std::ranges::is_permutation(found, expected));
    }

    void aLessonKeepsItsSteps() {
        const Lesson lesson = readLesson(fixture("stored/v1.lesson"));
        QCOMPARE(lesson.title, "Turn it over");
        QCOMPARE(lesson.steps.size(), 2);
        QCOMPARE(lesson.steps[1].setup.score, "msp");
        QCOMPARE(lesson.steps[1].claims.size(), 1);
    }
};
OODSCOPE_TEST(StoredFormatsTest)

#include "stored_formats_test.moc"
