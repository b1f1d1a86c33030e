#include "core/few_images.h"
#include "formats/coco/coco_file.h"
#include "formats/json.h"
#include "metrics/calibrator_fit.h"
#include "pipeline/boxes/box_queries.h"
#include "pipeline/boxes/judging.h"
#include "pipeline/paths.h"
#include "tests/engine/boxes/opened.h"

#include <random>

using namespace oodscope;
using namespace oodscope::test;

namespace {

Json jsonIn(const char* name) {
    return Json::parse(readFile(detectors(name)));
}

BoxTablesPtr fixtureTables() {
    return boxTablesOf(opened({detectors("coco-results.json")}, detectors("coco.json")));
}

SetBoxFindings findingsFor(const std::string& results, const std::string& annotations) {
    const ScratchFolder folder;
    writeFile(folder / "results.json", results);
    writeFile(folder / "truth.json", annotations);
    return boxFindingsOn(opened({folder / "results.json"}, folder / "truth.json")).sets.at(0);
}

constexpr std::array fittedKinds{CalibratorKind::Temperature, CalibratorKind::Platt,
                                 CalibratorKind::Isotonic};

} // namespace

class BoxFiguresTest : public QObject {
    Q_OBJECT

private slots:
    void matchPycocotoolsAndNetcal() {
        const Json expected = jsonIn("coco-expected.json");
        const SetBoxFindings set = boxFindingsOn(fixtureTables()->snapshot).sets.at(0);
        const BoxMethod& baseline = set.comparison.methods.at(0);
        VERIFY_NEAR(baseline.averagePrecision->value, expected["ap"], 1e-12);
        VERIFY_NEAR(baseline.averagePrecision50, expected["ap50"], 1e-12);
        VERIFY_NEAR(baseline.dEce->value, expected["d_ece"], 1e-12);
        VERIFY_NEAR(set.figures.own->dEce, expected["d_ece"], 1e-12);
        QCOMPARE(set.figures.counts.matched, expected["matched"].get<std::size_t>());
        QCOMPARE(set.figures.counts.mistaken, expected["false"].get<std::size_t>());
        QCOMPARE(set.figures.counts.missed, expected["missed"].get<std::size_t>());
        for (const BoxMethod& method : set.comparison.methods) {
            QCOMPARE(method.boxes, baseline.boxes);
            QVERIFY(method.dEce->low < method.dEce->high &&
                    method.averagePrecision->low < method.averagePrecision->value);
        }
        QVERIFY(set.comparison.methods.at(2).change->high < 0);
    }

    void fewImagesGiveFiguresButNoInterval() {
        const auto tables = fixtureTables();
        BoxTable few = tables->tables.at(0);
        few.images.resize(fewestImagesForAnInterval - 1);
        const BoxComparison comparison = compareBoxMethods(*tables, few, {}, nullptr, {});
        const BoxMethod& baseline = comparison.methods.at(0);
        VERIFY_NEAR(baseline.dEce->value, reliabilityOf(judgedAmong(judgeBoxes(few, {})), 10)->dEce, 1e-12);
        QVERIFY(!hasInterval(*baseline.dEce) && !hasInterval(*baseline.averagePrecision));
        VERIFY_CONTAINS(joined(comparison.notes), "An interval needs boxes on at least 20");
    }

    void calibratorsMatchScikitLearn() {
        const Json expected = jsonIn("coco-expected.json");
        const BoxTablesPtr tables = fixtureTables();
        for (const CalibratorKind kind : fittedKinds) {
            const BoxCalibrator fitted = calibratorToExport(*tables, {.calibrator = kind});
            const Json& theirs = expected[std::string(nameOf(kind))];
            VERIFY_NEAR(fitted.slope, theirs.value("slope", 1.0), 1e-4);
            VERIFY_NEAR(fitted.bias, theirs.value("bias", 0.0), 1e-4);
            QCOMPARE(fitted.scores.size(), theirs.value("scores", Json::array()).size());
            for (std::size_t point = 0; point < fitted.scores.size(); ++point) {
                VERIFY_NEAR(fitted(theirs["scores"][point]), theirs["confidences"][point], 1e-9);
            }
        }
    }

    void aCalibratorAlwaysRisesAndIsNeverCertain() {
        std::mt19937 random(2);
        for (int round = 0; round < 200; ++round) {
            std::vector<JudgedBox> boxes(1 + random() % 40);
            // All right, all wrong, by chance, and the wrong way round.
            for (JudgedBox& box : boxes) {
                box.confidence = static_cast<double>(random() % 11) / 10;
                box.isRight = std::array{true, false, random() % 2 == 0, box.confidence < 0.5}.at(round % 4);
            }
            for (const CalibratorKind kind : fittedKinds) {
                const BoxCalibrator fitted = fitCalibrator(kind, boxes);
                for (int step = 1; step < 20; ++step) {
                    QVERIFY(fitted(step / 20.0) >= fitted((step - 1) / 20.0) && fitted(step / 20.0) <= 1);
                }
                QVERIFY(fitted(0.5) > fitted(0.49) && fitted(0.5) < 1);
            }
        }
    }

    void noCalibratorHasSeenTheImageThatItJudges() {
        const BoxTablesPtr tables = fixtureTables();
        const BoxSettings settings{.calibrator = CalibratorKind::Platt};
        const BoxStudy before = studyBoxes(tables, tables->tables[0], settings);
        const std::uint32_t image =
            std::ranges::find(before.entries, BoxOutcome::Matched, &BoxEntry::outcome)->image;
        BoxTables changed = *tables;
        changed.tables[0].images[image].truth.clear();
        // A corrupted copy has other pixels and the same entry.
        changed.tables.push_back(changed.tables[0]);
        changed.tables[1].role = Role::Audit;
        changed.tables[1].images[image].content = ContentId{12345};
        const auto shared = std::make_shared<const BoxTables>(std::move(changed));
        for (const BoxTable& table : shared->tables) {
            const BoxStudy after = studyBoxes(shared, table, settings);
            QCOMPARE(after.confidenceOf(image, 0.8), before.confidenceOf(image, 0.8));
            std::size_t moved = 0;
            for (std::size_t other = 0; other < table.images.size(); ++other) {
                moved += after.confidenceOf(other, 0.8) != before.confidenceOf(other, 0.8) ? 1 : 0;
            }
            QVERIFY(moved > table.images.size() / 2);
        }
    }

    void aResampleCountsAsRepeatedImagesDo() {
        const BoxTable table = fixtureTables()->tables[0];
        std::mt19937 random(3);
        std::vector<std::uint32_t> repeats(table.images.size());
        std::ranges::generate(repeats, [&] { return random() % 3; });
        BoxTable repeated{.isAnnotated = table.isAnnotated};
        BoxTable distinct = table;
        for (std::size_t image = 0; image < repeats.size(); ++image) {
            // With no equal scores, the copies of a box are neighbours in the ranking.
            for (std::size_t box = 0; box < distinct.images[image].found.size(); ++box) {
                distinct.images[image].found[box].score -= 1e-9 * static_cast<double>(200 * image + box);
            }
            repeated.images.insert(repeated.images.end(), repeats[image], distinct.images[image]);
        }
        VERIFY_NEAR(averagePrecisionOf(distinct).measure(repeats)->mean,
                    averagePrecisionOf(repeated).measure()->mean, 1e-12);
        VERIFY_NEAR(*resampledDEce(judgedAmong(judgeBoxes(distinct, {})), 10, repeats),
                    reliabilityOf(judgedAmong(judgeBoxes(repeated, {})), 10)->dEce, 1e-12);
    }

    void anotherDetectorIsMeasuredOnTheSameBoxes() {
        Json quieter = jsonIn("coco-results.json");
        for (Json& box : quieter) {
            box["score"] = box["score"].get<double>() / 4;
        }
        const ScratchFolder folder;
        writeFile(folder / "quiet.json", quieter.dump());
        const BoxComparison comparison =
            boxFindingsOn(fixtureTables()->snapshot, opened({folder / "quiet.json"}, detectors("coco.json")))
                .sets[0]
                .comparison;
        const BoxMethod& other = comparison.methods.back();
        QCOMPARE(other.title, "quiet");
        QCOMPARE(comparison.methods[0].title, "coco-results");
        QCOMPARE(other.boxes, comparison.methods[0].boxes);
        QCOMPARE(other.averagePrecision->value, comparison.methods[0].averagePrecision->value);
        QVERIFY(other.ownBoxes == 0 && !other.ownDEce && other.dEce->value > 0.1);

        quieter.erase(quieter.begin() + 40, quieter.end());
        writeFile(folder / "part.json", quieter.dump());
        VERIFY_CONTAINS(joined(boxFindingsOn(fixtureTables()->snapshot,
                                             opened({folder / "part.json"}, detectors("coco.json")))
                                   .sets[0]
                                   .comparison.notes),
                        "part: The results have no box for");
    }

    void idsAreKeysHoweverTheyAreWritten() {
        const std::string truth =
            "\xef\xbb\xbf"
            R"({"categories": [{"id": 0, "name": "a"}, {"id": 18446744073709551617, "name": "b"}],
            "annotations": [{"id": 0, "image_id": 0, "category_id": 0, "bbox": [0, 0, 10, 10], "segmentation": {"counts": [1], "id": 4}},
                {"image_id": "9007199254740993", "category_id": 18446744073709551617, "bbox": ["0", 0, 10.0, 10], "iscrowd": false},
                {"image_id": 9007199254740992, "category_id": 0, "bbox": [0, 0, 90, 90], "iscrowd": true},
                {"image_id": 77, "category_id": 0, "bbox": [0, 0, 1, 1]}],
            "images": [{"id": 9007199254740993, "file_name": "x\\1.jpg"}, {"id": 0, "file_name": "2.jpg"},
                {"id": 9007199254740992, "file_name": "3.jpg"}, {"id": "none", "file_name": "4.jpg"}]})";
        const SetBoxFindings set =
            findingsFor(R"([{"image_id": 0.0, "category_id": 0, "bbox": [0, 0, 10, 10], "score": 1},
            {"image_id": 9007199254740993, "category_id": 18446744073709551617, "bbox": [0, 0, 10, 10], "score": 0.9},
            {"image_id": 9007199254740992, "category_id": 0, "bbox": [5, 5, 10, 10], "score": 0.8},
            {"image_id": "none", "category_id": 0, "bbox": [5, 5, 10, 10], "score": 0.7},
            {"image_id": 0, "category_id": 18446744073709551616, "bbox": [0, 0, 10, 10], "score": 0.6},
            {"image_id": 5, "category_id": 0, "bbox": [5, 5, 10, 10], "score": 0.7}])",
                        truth);
        const BoxCounts& counts = set.figures.counts;
        QCOMPARE((std::array{counts.kept, counts.matched, counts.mistaken, counts.missed}),
                 (std::array<std::size_t, 4>{5, 2, 1, 0}));
        VERIFY_NEAR(set.comparison.methods.at(0).averagePrecision->value, 1, 1e-12);
        VERIFY_CONTAINS(joined(set.notes), "1 of the 5 images in the results are not in truth.json");
        VERIFY_CONTAINS(joined(set.notes), "such as 18446744073709551616");
        VERIFY_CONTAINS(joined(set.comparison.notes), "A calibrator needs 20");
    }

    void resultsInAnotherNotationGetNoFigures() {
        const auto edited = [](const std::function<void(Json&)>& edit) {
            Json results = jsonIn("coco-results.json");
            std::ranges::for_each(results, edit);
            return findingsFor(results.dump(), readFile(detectors("coco.json")));
        };
        const SetBoxFindings corners = edited([](Json& result) {
            const auto box = result["bbox"].get<std::array<double, 4>>();
            result["bbox"] = {box[0], box[1], box[0] + box[2], box[1] + box[3]};
        });
        VERIFY_CONTAINS(joined(corners.notes), "two corners");
        const SetBoxFindings shares = edited([](Json& result) {
            std::ranges::for_each(result["bbox"], [](Json& value) { value = value.get<double>() / 200; });
        });
        VERIFY_CONTAINS(joined(shares.notes), "shares of the image");
        QVERIFY(!corners.figures.own && !shares.comparison.methods.at(0).averagePrecision);
        VERIFY_CONTAINS(joined(edited([](Json& result) { result["score"] = 0.6; }).notes),
                        "no score under 0.60");
    }

    void noKeptBoxIsUndefinedAndNotZero() {
        const SetBoxFindings set =
            findingsFor(R"([{"image_id": 0, "category_id": 1, "bbox": [0, 0, 9, 9], "score": 0.1}])",
                        readFile(detectors("coco.json")));
        QVERIFY(!set.figures.own && !set.comparison.methods.at(0).dEce);
        QCOMPARE(set.figures.counts.recall(), 0.0);
        QCOMPARE(set.imagesWithNoBox, set.images);
    }

    void badFilesNameTheirFault_data() {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<QString>("message");
        QTest::newRow("corners") << "[1,2,3,4]" << "[1,2,3]" << "no \"bbox\" of four numbers in entry 1 of";
        QTest::newRow("negative") << "[1,2,3,4]" << "[1,2,-3,4]" << "negative size";
        QTest::newRow("nan") << "[1,2,3,4]" << "[1,2,NaN,4]" << "Python writes NaN";
        QTest::newRow("category") << "\"category_id\":1" << "\"category_id\":2" << "not among its categories";
        QTest::newRow("twice") << "{\"id\":3" << "{\"id\":3,\"file_name\":\"b\"},{\"id\":3" << "twice";
        QTest::newRow("no name") << "file_name" << "name" << "file_name";
        QTest::newRow("no boxes") << "annotations" << "other" << "has no box";
        QTest::newRow("cut off") << "\"c\"}]}" << "\"c" << "ends early";
        QTest::newRow("deep") << "[1,2,3,4]" << QString(99, '[') << "nested";
    }
    void badFilesNameTheirFault() {
        QFETCH(QString, from);
        QFETCH(QString, to);
        QFETCH(QString, message);
        QString text =
            R"({"images":[{"id":3,"file_name":"a"}],"annotations":[{"image_id":3,"category_id":1,"bbox":[1,2,3,4]}],"categories":[{"id":1,"name":"c"}]})";
        const ScratchFolder folder;
        writeFile(folder / "a.json", text.replace(from, to).toStdString());
        VERIFY_CONTAINS(messageOf([&] { readCocoAnnotations(folder / "a.json"); }), message);
    }

    void filesAreKnownByTheirContent() {
        QCOMPARE(kindOf(detectors("coco.json")), PathKind::LabelFile);
        QCOMPARE(kindOf(detectors("coco-results.json")), PathKind::Model);
        QCOMPARE(kindOf(detectors("detr/config.json")), PathKind::ClassList);
        VERIFY_CONTAINS(messageOf([] {
                            findingsFor(R"([{"image_id":0,"category_id":1,"bbox":[0,0,9,9],"score":87}])",
                                        "");
                        }),
                        "outside 0 to 1");
    }

    void readsTheRealAnnotations() {
        REQUIRE_REAL_DATA();
        const CocoAnnotations coco = readCocoAnnotations(realData("coco/instances_val2017.json"));
        std::size_t boxes = 0;
        for (const CocoAnnotations::Image& image : coco.images) {
            boxes += image.boxes.size();
        }
        QCOMPARE(coco.images.size(), 80U);
        QCOMPARE(boxes, 815U);
    }
};

OODSCOPE_TEST(BoxFiguresTest)

#include "box_figures_test.moc"
