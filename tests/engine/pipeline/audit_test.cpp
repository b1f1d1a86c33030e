#include "core/review_text.h"
#include "core/setup.h"
#include "pipeline/audit.h"
#include "pipeline/session.h"
#include "pipeline/threshold.h"
#include "pipeline/threshold_file.h"
#include "tests/support/scenes.h"
#include "tests/support/test_support.h"

using namespace oodscope;
using namespace oodscope::test;
namespace fs = std::filesystem;

namespace {

Review reviewIn(Session& session) {
    const SnapshotPtr snapshot = session.wait();
    if (!snapshot->refusals.empty()) {
        throw std::runtime_error(snapshot->refusals.back().message);
    }
    return reviewOf(snapshot, auditOf(*snapshot, AuditDepth::Checks), nullptr,
                    chooseCut(*snapshot, KeepShare{}).value());
}

void open(Session& session, const std::vector<std::pair<fs::path, Role>>& sets,
          const fs::path& model = fixture("models/padded.th")) {
    session.openModel(
        {.path = model, .preprocessing = PreprocessingChoices::allOf(usualPreprocessing({32, 32}))});
    for (const auto& [folder, role] : sets) {
        session.addSet(folder, role);
    }
}

QStringList pathsWith(const Review& review, Finding finding) {
    QStringList paths;
    for (const auto [set, index] : review.imagesWith(finding, {})) {
        paths << QString::fromStdString(review.snapshot->find(set)->images->paths[index]);
    }
    paths.sort();
    return paths;
}

QStringList namesIn(const MarkEdits& edits) {
    QStringList names;
    for (const auto& [home, mark] : edits) {
        names << QString::fromStdString(fs::path(home).filename());
    }
    names.sort();
    return names;
}

std::vector<float> logitsOf(const Snapshot& snapshot, const std::string& path) {
    const SetView& set = snapshot.sets.front();
    const std::span logits =
        snapshot.outputsOf(set, std::ranges::find(set.images->paths, path) - set.images->paths.begin())
            .logits;
    return {logits.begin(), logits.end()};
}

} // namespace

class AuditTest : public QObject {
    Q_OBJECT

private slots:
    void groupsCopiesAndKeepsTheBest() {
        const ScratchFolder folder;
        for (unsigned seed = 0; seed < 12; ++seed) {
            save(scene(seed), folder / "a" / (std::to_string(seed) + ".png"));
        }
        save(scene(0), folder / "a/exact.bmp");
        save(scaledBy(scene(1), 0.5), folder / "a/small.jpg", 70);
        save(scaledBy(scene(1), 2), folder / "a/large.png");
        save(scene(2), folder / "b/leaked.jpg", 60);
        save(scene(3, 200), folder / "b/recoloured.png");
        Session session;
        open(session, {{folder / "b", Role::Audit}, {folder / "a", Role::Fit}});
        Review review = reviewIn(session);
        QCOMPARE(pathsWith(review, Finding::Duplicate),
                 QStringList({"0.png", "1.png", "exact.bmp", "large.png", "small.jpg"}));
        QCOMPARE(pathsWith(review, Finding::Leak), QStringList({"2.png", "leaked.jpg"}));
        QCOMPARE(std::ranges::count_if(review.audit->groups, &DuplicateGroup::isExact), 1);
        QCOMPARE(namesIn(dropsFor(review, Finding::Duplicate, {})),
                 QStringList({"0.png", "1.png", "small.jpg"}));
        QCOMPARE(namesIn(dropsFor(review, Finding::Leak, {})), QStringList({"leaked.jpg"}));

        // No choice of the user's may cost a group its last copy.
        const auto home = [&](const char* path) { return fs::canonical(folder / path).native(); };
        review.marks = std::make_shared<const Marks>(Marks{{home("a/exact.bmp"), {Decision::Drop}},
                                                           {home("a/small.jpg"), {Decision::Keep}},
                                                           {home("a/2.png"), {Decision::Drop}}});
        QCOMPARE(namesIn(dropsFor(review, Finding::Duplicate, {})), QStringList({"1.png", "large.png"}));
        QVERIFY(dropsFor(review, Finding::Leak, {}).empty());
    }

    void objectsBeforeOneBackgroundAreNoCopies() {
        const ScratchFolder folder;
        for (unsigned seed = 0; seed < 40; ++seed) {
            QImage image = scene(99, 30, {400, 300});
            QPainter(&image).drawImage(QRect(180, 130, 44, 44), scene(seed, 30, {44, 44}));
            save(image, folder / (std::to_string(seed) + ".jpg"), 90);
            if (seed == 7) {
                save(scaledBy(image, 0.6), folder / "copy.jpg", 60);
            }
        }
        Session session;
        open(session, {{folder.path(), Role::Audit}});
        QCOMPARE(pathsWith(reviewIn(session), Finding::Duplicate), QStringList({"7.jpg", "copy.jpg"}));
    }

    void formsThatDifferInSmallPrintAreNoCopies() {
        const ScratchFolder folder;
        for (unsigned seed = 0; seed < 3; ++seed) {
            QImage form(850, 1100, QImage::Format_RGB888);
            form.fill(Qt::white);
            QPainter painter(&form);
            painter.drawRect(60, 60, 730, 980);
            // The same ink in another place, as in another digit.
            painter.fillRect(400 + 4 * static_cast<int>(seed), 500, 3, 4, Qt::black);
            save(form, folder / (std::to_string(seed) + ".png"));
            if (seed == 2) {
                save(form, folder / "copy.jpg", 70);
            }
        }
        Session session;
        open(session, {{folder.path(), Role::Audit}});
        QCOMPARE(pathsWith(reviewIn(session), Finding::Duplicate), QStringList({"2.png", "copy.jpg"}));
    }

    void framesOfAChangingSceneDoNotChain() {
        const ScratchFolder folder;
        QImage frame = scene(1);
        for (int time = 0; time < 60; ++time) {
            save(frame, folder / (std::to_string(100 + time) + ".png"));
            for (uchar& level : std::span(frame.bits(), frame.sizeInBytes())) {
                level = std::max(level - 1, 0);
            }
        }
        Session session;
        open(session, {{folder.path(), Role::Audit}});
        const Review review = reviewIn(session);
        std::map<std::uint32_t, int> frames;
        for (const std::uint32_t node : review.audit->sets.begin()->second.node) {
            QVERIFY(++frames[node] <= 5);
        }
        QVERIFY(frames.size() < 60);
    }

    void copiesAreOnePieceOfEvidenceOnLabels() {
        const ScratchFolder folder;
        writeColourClasses(folder / "id", 12);
        for (int copy = 0; copy < 20; ++copy) {
            save(scene(50, 0, {64, 48}), folder / "audit/red" / (std::to_string(copy) + ".png"));
            save(scene(51, 120, {64, 48}), folder / "audit/green" / (std::to_string(copy) + ".png"));
        }
        Session session;
        open(session, {{folder / "id", Role::Id}, {folder / "audit", Role::Audit}});
        session.chooseHead(true);
        const Review review = reviewIn(session);
        VERIFY_CONTAINS(QString::fromStdString(review.audit->sets.at(review.snapshot->sets[1].id).labelNote),
                        "30 different");
    }

    void aHeadDoesNotJudgeAClassThatItWasHardlyTaught() {
        const ScratchFolder folder;
        writeColourClasses(folder / "id", 20);
        for (int index = 1; index < 20; ++index) {
            fs::remove(folder / "id/blue" / (std::to_string(index) + ".png"));
        }
        writeColourClasses(folder / "audit", 30, 500);
        Session session;
        open(session, {{folder / "id", Role::Id}, {folder / "audit", Role::Audit}});
        session.chooseHead(true);
        const Review review = reviewIn(session);
        QCOMPARE(pathsWith(review, Finding::LabelError), QStringList());
        VERIFY_CONTAINS(QString::fromStdString(review.audit->sets.at(review.snapshot->sets[1].id).labelNote),
                        "were not checked");
    }

    void aFileInTwoSetsIsNotItsOwnCopy() {
        const ScratchFolder folder;
        writeColourClasses(folder.path(), 2);
        Session session;
        open(session, {{folder.path(), Role::Id}, {folder / "red", Role::Audit}});
        const Review review = reviewIn(session);
        QCOMPARE(review.count(Finding::Leak, {}), 4);
        QVERIFY(dropsFor(review, Finding::Leak, {}).empty());
    }

    void findsPlantedCopiesAmongRealPhotos() {
        REQUIRE_REAL_DATA();
        const ScratchFolder folder;
        std::size_t planted = 0;
        for (const auto& entry : fs::recursive_directory_iterator(realData("imagenet/flowers"))) {
            if (const QImage photo(QString::fromStdString(entry.path())); !photo.isNull()) {
                const std::uintmax_t luck = entry.file_size();
                save(scaledBy(photo, 0.3 + 0.1 * static_cast<double>(luck % 9)),
                     folder / (std::to_string(planted++) + ".jpg"), static_cast<int>(35 + luck % 55));
            }
        }
        Session session;
        open(session, {{realData("imagenet/flowers"), Role::Id},
                       {folder.path(), Role::Audit},
                       {realData("imagenet/textures"), Role::Audit}});
        const Review review = reviewIn(session);
        QVERIFY(review.count(Finding::Leak, review.snapshot->sets[1].id) >=
                0.98 * static_cast<double>(planted));
        QCOMPARE(review.count(Finding::Leak, review.snapshot->sets[2].id), 0);
        QVERIFY(review.audit->groups.size() >= 0.97 * static_cast<double>(planted));
    }

    void namesWhatIsWrongWithAPicture() {
        const ScratchFolder folder;
        writeColourClasses(folder.path(), 12);
        const auto washed = [](QImage image, QColor veil) {
            QPainter(&image).fillRect(image.rect(), veil);
            return image;
        };
        const QImage sharp = scene(5000, 30, {64, 48});
        save(washed(sharp, {0, 0, 0, 225}), folder / "red/dark.png");
        save(washed(sharp, {255, 255, 255, 225}), folder / "red/pale.png");
        save(washed(sharp, {90, 20, 20}), folder / "red/blank.jpg");
        save(scaledBy(scaledBy(scaledBy(sharp, 0.125), 3), 4), folder / "red/soft.png");
        save(scene(5001, 30, {640, 480}), folder / "red/huge.png");
        save(scene(5002, 30, {120, 24}), folder / "violet/strip.png");
        QImage speck = washed(sharp, Qt::white);
        QPainter(&speck).fillRect(30, 20, 4, 4, Qt::black);
        save(speck, folder / "red/speck.png");
        Session session;
        open(session, {{folder.path(), Role::Audit}});
        const Review review = reviewIn(session);
        QCOMPARE(pathsWith(review, Finding::Dark), QStringList{"red/dark.png"});
        QVERIFY(pathsWith(review, Finding::BlownOut).contains("red/pale.png"));
        QCOMPARE(pathsWith(review, Finding::Blank), QStringList{"red/blank.jpg"});
        QCOMPARE(pathsWith(review, Finding::Blurred), QStringList{"red/soft.png"});
        QCOMPARE(pathsWith(review, Finding::OddSize), QStringList({"red/huge.png", "violet/strip.png"}));
        QCOMPARE(pathsWith(review, Finding::ThinClass), QStringList{"violet/strip.png"});
        QVERIFY(!wasChecked(review, Finding::Foreign, {}) && !wasChecked(review, Finding::Leak, {}));
    }

    void aFittedHeadFindsWhatIsMisfiled() {
        const ScratchFolder folder;
        writeColourClasses(folder / "colours", 40);
        fs::rename(folder / "colours/red/3.png", folder / "colours/blue/misfiled.png");
        // A head that had seen one of these would vouch for the other.
        save(scaledBy(QImage(QString::fromStdString(folder / "colours/blue/misfiled.png")), 2),
             folder / "colours/blue/twin.png");
        writeFile(folder / "colours/red/broken.png", "");
        Session session;
        open(session, {{folder / "colours", Role::Audit}});
        QVERIFY(hasOtherClassesThanModel(*session.wait()));
        QVERIFY(!wasChecked(reviewIn(session), Finding::LabelError, {}));

        session.chooseHead(true);
        const Review review = reviewIn(session);
        const Snapshot& snapshot = *review.snapshot;
        QCOMPARE(*snapshot.classNames, (std::vector<std::string>{"blue", "green", "red"}));
        QVERIFY(snapshot.sets[0].calibration->accuracy > 0.95);
        QCOMPARE(snapshot.sets[0].failures->at(0).path, "red/broken.png");
        QCOMPARE(pathsWith(review, Finding::LabelError), QStringList({"blue/misfiled.png", "blue/twin.png"}));
        QCOMPARE(relabelsFor(review, {}).at(0).second->label, "red");
        VERIFY_CONTAINS(QString::fromStdString(whyNotExportable(snapshot, FixedCut{0})), "cross-validated");

        // Neither its own label nor its copy's has any say in its logits.
        std::string rows = "path,label\n";
        for (const std::string& path : snapshot.sets[0].images->paths) {
            rows += path + "," +
                    (path == "blue/misfiled.png" || path == "blue/twin.png"
                         ? "green"
                         : fs::path(path).parent_path().string()) +
                    "\n";
        }
        writeFile(folder / "labels.csv", rows);
        session.openLabels(folder / "labels.csv");
        const SnapshotPtr relabelled = session.wait();
        QVERIFY(relabelled->isHeadFitted && relabelled->model->hash != snapshot.model->hash);
        for (const char* path : {"blue/misfiled.png", "blue/twin.png"}) {
            QCOMPARE(logitsOf(*relabelled, path), logitsOf(snapshot, path));
        }

        session.chooseHead(false);
        QVERIFY(!session.wait()->isHeadFitted && *session.snapshot()->classNames != *snapshot.classNames);
        QCOMPARE(session.snapshot()->sets[0].counts.scored, 121);
    }

    void outliersNeverTeachAHead() {
        const ScratchFolder folder;
        writeColourClasses(folder / "id", 12);
        writeColourClasses(folder / "ood", 4, 500);
        Session session;
        open(session, {{folder / "id", Role::Id}});
        session.chooseHead(true);
        const SnapshotPtr alone = session.wait();
        session.addSet(folder / "ood", Role::Ood);
        QVERIFY(session.wait()->sets[1].detection);
        VERIFY_NEAR(logitsOf(*session.snapshot(), "red/0.png")[0], logitsOf(*alone, "red/0.png")[0], 1e-4);
    }

    void aHeadWithNothingToLearnIsRefused() {
        const ScratchFolder folder;
        writeColourClasses(folder.path(), 3);
        for (const auto& [set, reason] :
             {std::pair{folder / "red", "two classes"}, {folder.path(), "at least 20"}}) {
            Session session;
            open(session, {{set, Role::Audit}});
            session.chooseHead(true);
            VERIFY_CONTAINS(QString::fromStdString(session.wait()->setup->whyNoHead), reason);
            QVERIFY(!auditBasisOf(*session.snapshot()).empty());
        }
    }

    void cifarShowsAnExcessOnlyWithStrangersMixedIn() {
        REQUIRE_REAL_DATA();
        std::array<std::vector<fs::path>, 3> parts;
        for (const auto& entry : fs::recursive_directory_iterator(realData("cifar/cifar10-test"))) {
            if (entry.is_regular_file()) {
                parts[0].push_back(entry.path());
            }
        }
        std::ranges::sort(parts[0]);
        std::ranges::shuffle(parts[0], std::mt19937(parts[0].size()));
        parts[1].assign(parts[0].begin() + 5000, parts[0].end());
        parts[0].resize(5000);
        for (const auto& entry : fs::recursive_directory_iterator(realData("cifar/mnist"))) {
            if (entry.is_regular_file()) {
                parts[2].push_back(entry.path());
            }
        }
        std::ranges::sort(parts[2]);
        std::ranges::shuffle(parts[2], std::mt19937(parts[2].size()));
        parts[2].resize(102);
        std::ranges::copy(parts[1], std::back_inserter(parts[2]));
        Session session;
        open(session, {}, realData("cifar/resnet20.th"));
        session.addFiles(parts[0], Role::Id);
        session.addFiles(parts[1], Role::Audit);
        session.addFiles(parts[2], Role::Audit);
        const Review review = reviewIn(session);
        QVERIFY(!review.sets.at(review.snapshot->sets[1].id).foreignShare->isBeyondChance());
        const ForeignShare mixed = *review.sets.at(review.snapshot->sets[2].id).foreignShare;
        QVERIFY(mixed.isBeyondChance() && mixed.atLeast <= 0.02);
        VERIFY_NEAR(mixed.estimate, 0.02, 0.01);
    }
};

OODSCOPE_TEST(AuditTest)

#include "audit_test.moc"
