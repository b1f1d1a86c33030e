#include "formats/model_file.h"
#include "formats/safetensors.h"
#include "pipeline/selection.h"
#include "pipeline/session.h"
#include "pipeline/work/key_sort.h"
#include "tests/support/scenes.h"
#include "tests/support/test_support.h"

#include <fstream>

namespace oodscope::test {
namespace {

namespace fs = std::filesystem;

/// With so many classes, a few images are a job whose results are kept.
constexpr std::int64_t classes = 30'000;

void writeWideModel(const fs::path& file) {
    TensorFile model = readModelFile(fixture("models/basic.safetensors")).weights;
    const std::int64_t features = model.tensors.at("fc.weight").shape.at(1);
    std::vector<float> weights(classes * features);
    std::mt19937 random(1);
    std::ranges::generate(weights, [&] { return std::normal_distribution<float>()(random); });
    const std::span bytes = std::as_bytes(std::span(weights));
    model.tensors["fc.weight"] = {ElementType::Float32, {classes, features}, {features, 1}, bytes};
    model.tensors["fc.bias"] = {ElementType::Float32, {classes}, {1}, bytes.first(classes * sizeof(float))};
    writeSafetensors(file, model);
}

bool areNear(const std::vector<double>& one, const std::vector<double>& other) {
    return std::ranges::equal(one, other, [](double a, double b) {
        return std::abs(a - b) <= 1e-6 * (1 + std::abs(a)) || (std::isnan(a) && std::isnan(b));
    });
}

/// What differs; empty for nothing.
QString differenceOf(const Snapshot& one, const Snapshot& other) {
    QString names;
    for (std::size_t place = 0; place < one.sets.size(); ++place) {
        const SetView& set = one.sets[place];
        const SetView& twin = other.sets.at(place);
        const SetColumns& a = *set.columns;
        const SetColumns& b = *twin.columns;
        names += a.state == b.state && a.predicted == b.predicted && a.content == b.content ? "" : " rows";
        for (const auto column :
             {&SetColumns::confidence, &SetColumns::entropy, &SetColumns::h, &SetColumns::g}) {
            names += areNear(a.*column, b.*column) ? "" : " column";
        }
        for (std::size_t score = 0; score < one.scores.size(); ++score) {
            const bool isSame = areNear(a.scores[score], b.scores[score]) &&
                                one.scores[score].note == other.scores[score].note;
            names += isSame ? "" : " " + one.scores[score].id;
        }
        const auto figuresOf = [](const SetView& any) {
            const Calibration own = any.calibration.value_or(Calibration());
            return std::vector{own.nll, own.ece, own.brier, own.classwiseEce,
                               static_cast<double>(own.bins.size())};
        };
        names += areNear(figuresOf(set), figuresOf(twin)) ? "" : " calibration";
    }
    return names;
}

} // namespace

class LargeJobsTest : public QObject {
    Q_OBJECT

    ScratchFolder folder_;
    QByteArray usualCache_ = qgetenv("OODSCOPE_CACHE");

    SnapshotPtr open(bool useCache, const std::function<void(Session&)>& choose = [](Session&) {}) const {
        Session session;
        session.pause();
        session.openModel({.path = folder_ / "wide.safetensors",
                           .preprocessing = PreprocessingChoices::allOf(usualPreprocessing({32, 32})),
                           .useCache = useCache});
        session.addSet(folder_ / "id", Role::Id);
        session.addSet(folder_ / "audit", Role::Audit);
        session.chooseScore("knn");
        choose(session);
        session.wait();
        session.resume();
        return session.wait();
    }

    /// Those of the outputs, which are the largest.
    std::vector<fs::path> outputChunks() const {
        std::map<fs::path, std::vector<fs::path>> chunks;
        std::map<std::uintmax_t, fs::path> bySize;
        for (const auto& entry : fs::recursive_directory_iterator(folder_ / "cache")) {
            if (entry.is_regular_file()) {
                chunks[entry.path().parent_path()].push_back(entry.path());
                bySize[entry.file_size()] = entry.path().parent_path();
            }
        }
        return chunks.at(bySize.rbegin()->second);
    }

    static void overwriteRows(const fs::path& chunk) {
        const std::uintmax_t half = fs::file_size(chunk) / 2;
        std::fstream(chunk).seekp(static_cast<std::streamoff>(half)) << std::string(half, '\0');
    }

private slots:
    void initTestCase() {
        qputenv("OODSCOPE_CACHE", (folder_ / "cache").c_str());
        writeWideModel(folder_ / "wide.safetensors");
        writeColourClasses(folder_ / "id", 10);
        for (int number = 0; const char* name : {"red", "green", "blue"}) {
            fs::rename(folder_ / "id" / name, folder_ / "id" / std::to_string(number++));
        }
        writeColourClasses(folder_ / "audit", 38, 100);
        writeFile(folder_ / "id/0/broken.png", "no picture");
    }

    void cleanupTestCase() { qputenv("OODSCOPE_CACHE", usualCache_); }

    void reopeningReadsNoOutputsUnlessTheirFileHasChanged() {
        const SnapshotPtr first = open(true);
        QVERIFY(first->refusals.empty() && first->sets[0].calibration &&
                first->scores[first->activeScore].id == "knn");
        // Any result that came from these rows would now be wrong.
        for (const fs::path& chunk : outputChunks()) {
            const auto written = fs::last_write_time(chunk);
            overwriteRows(chunk);
            fs::last_write_time(chunk, written);
        }
        const SnapshotPtr again = open(true);
        QCOMPARE(again->progress.fromCache, 144);
        QCOMPARE(differenceOf(*first, *again), "");

        std::ranges::for_each(outputChunks(), overwriteRows);
        QCOMPARE(open(true)->progress.fromCache, 0);
    }

    void nothingKeptOutlivesWhatItDependsOn() {
        const auto otherSettings = [](Session& session) {
            session.chooseScoreSettings({.genGamma = 0.3, .neighbour = 4});
            session.chooseTemperature({2});
            session.chooseBins(7);
        };
        QCOMPARE(differenceOf(*open(true, otherSettings), *open(false, otherSettings)), "");
        writeFile(folder_ / "labels.csv", "path,label\n0/0.png,5\n1/0.png,6\n");
        const auto otherLabels = [this](Session& session) { session.openLabels(folder_ / "labels.csv"); };
        QCOMPARE(differenceOf(*open(true, otherLabels), *open(false, otherLabels)), "");
        save(scene(77), folder_ / "audit/red/0.png");
        QCOMPARE(differenceOf(*open(true), *open(false)), "");
        save(scene(78), folder_ / "id/0/broken.png");
        QCOMPARE(differenceOf(*open(true), *open(false)), "");
    }

    void aSortByKeyIsAStableSort() {
        std::mt19937_64 random(2);
        for (const std::size_t count : {0, 1, 50, 5000}) {
            std::vector<std::pair<double, std::size_t>> values(count);
            for (std::size_t place = 0; place < count; ++place) {
                const std::array choices{0.0,     -0.0, HUGE_VAL,
                                         -1e-310, 3.0,  std::normal_distribution(0.0, 1e3)(random)};
                values[place] = {choices.at(std::min<std::size_t>(random() % 10, 5)), place};
            }
            auto expected = values;
            std::ranges::stable_sort(expected, {}, [](const auto& value) { return value.first; });
            sortByKey(values, [](const auto& value) { return sortKeyOf(value.first); });
            QVERIFY(values == expected);
        }
    }

    void pathsOfSeveralSetsAreListedInOrder() {
        const SnapshotPtr snapshot = open(true);
        const auto pathOf = [&](ImageRef image) {
            return snapshot->find(image.set)->images->paths[image.index];
        };
        QVERIFY(std::ranges::is_sorted(selectImages(*snapshot, {}, {SortKey::Path}, {}), {}, pathOf));
        const auto falling = selectImages(*snapshot, {}, {SortKey::Path, true}, {});
        QCOMPARE(falling.size(), snapshot->sets[0].counts.scored + 114);
        QVERIFY(std::ranges::is_sorted(falling, std::greater(), pathOf));
    }
};

OODSCOPE_TEST(LargeJobsTest)

} // namespace oodscope::test

#include "large_jobs_test.moc"
