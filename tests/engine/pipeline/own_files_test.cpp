#include "images/scan.h"
#include "pipeline/datasets.h"
#include "pipeline/set_relations.h"
#include "pipeline/work/demo_folder.h"
#include "resources/demo.h"
#include "tests/support/test_support.h"

#include <QRegularExpression>

using namespace oodscope;
namespace fs = std::filesystem;

namespace {

QString notesOf(const SetView& set) {
    QStringList notes;
    for (const std::string& note : set.notes) {
        notes << note.c_str();
    }
    return notes.join('\n');
}

void copyTwentyOfEachClass(const fs::path& from, const fs::path& to) {
    const ImageList list = scanFolder(from);
    std::vector<int> copied(list.folders.size());
    for (std::size_t index = 0; index < list.size(); ++index) {
        if (copied[list.folderOf[index]]++ < 20) {
            test::writeFile(to / list.paths[index], test::readFile(from / list.paths[index]));
        }
    }
}

QString lastRefusal(Session& session) {
    return session.wait()->refusals.empty() ? "" : session.wait()->refusals.back().message.c_str();
}

} // namespace

class OwnFilesTest : public QObject {
    Q_OBJECT

    std::optional<DemoFolder> demo_;
    test::ScratchFolder folder_;
    /// The demo's ID images under their own folders, which the other layouts must agree with.
    SnapshotPtr plain_;

    void openModel(Session& session) const { session.openModel({.path = demo_->model(DemoModel::Plain)}); }
    const SetView& plainSet() const { return plain_->sets.at(0); }

private slots:
    void initTestCase() {
        demo_.emplace(demoArchive());
        Session session;
        openModel(session);
        for (const auto& [folder, role] : demo_->sets()) {
            if (role == Role::Id) {
                copyTwentyOfEachClass(folder, folder_ / "plain");
            }
        }
        session.addSet(folder_ / "plain", Role::Id);
        plain_ = session.wait();
        QVERIFY(plainSet().calibration->accuracy > 0.7);
        QVERIFY(!plain_->labelOffer);

        const ImageList& list = *plainSet().images;
        std::string table = "file;class\r\n";
        for (std::size_t index = 0; index < list.size(); ++index) {
            const std::string contents = test::readFile(list.root / list.paths[index]);
            const std::string name = std::to_string(1000 + index);
            const std::int32_t folder = list.folderOf[index];
            test::writeFile(folder_ / "days" / (index % 2 == 0 ? "2024-05-01" : "2024-05-02") /
                                (name + ".png"),
                            contents);
            test::writeFile(folder_ / "shifted" / list.folders[(folder + 1) % list.folders.size()] /
                                (name + ".png"),
                            contents);
            table += name + ";" + list.folders[folder] + "\r\n";
        }
        test::writeFile(folder_ / "labels.csv", table + "gone;" + list.folders[0] + "\r\n");
    }

    void aLabelFileGivesWhatFoldersGive() {
        Session session;
        session.openLabels(folder_ / "labels.csv");
        session.addSet(folder_ / "days", Role::Id);
        openModel(session);
        const SetView set = session.wait()->sets.at(0);
        QCOMPARE(set.calibration->accuracy, plainSet().calibration->accuracy);
        VERIFY_NEAR(set.calibration->nll, plainSet().calibration->nll, 1e-5);
        VERIFY_CONTAINS(notesOf(set), "match no image: 1 of");

        Session second;
        openModel(second);
        second.mirrorSets(session.wait());
        QCOMPARE(*second.wait()->sets.at(0).fileLabels, *set.fileLabels);

        session.openLabels(folder_ / "missing.csv");
        VERIFY_CONTAINS(lastRefusal(session), "missing.csv cannot be read");
        QVERIFY(session.wait()->sets.at(0).calibration);
        session.openLabels({});
        QVERIFY(!session.wait()->sets.at(0).calibration);
    }

    void aSplitIsEvenByTheFilesLabels() {
        Session session;
        session.addSet(folder_ / "days", Role::Id);
        session.openLabels(folder_ / "labels.csv");
        session.splitSet({.set = session.wait()->sets.at(0).id, .fitShare = 0.25});
        openModel(session);
        const SnapshotPtr snapshot = session.wait();
        for (const std::int32_t label : plainSet().classOfFolder) {
            QCOMPARE(std::ranges::count(*snapshot->sets.at(0).fileLabels, label), 5);
        }
    }

    void datesAreNoLabelsButGroupTheImages() {
        Session session;
        openModel(session);
        session.addSet(folder_ / "days", Role::Id);
        const SnapshotPtr snapshot = session.wait();
        const SetView& set = snapshot->sets.at(0);
        QVERIFY(!set.calibration && !snapshot->labelOffer);
        VERIFY_CONTAINS(notesOf(set), "dates");
        const double cut = snapshot->idScores->at(30);
        const std::vector<FolderGroup> days = groupByFolder(*snapshot, set, cut);
        QCOMPARE(days.at(0).flagged + days.at(1).flagged, 30);
        const ImageFilter filter{
            .picked = std::make_shared<const PickedImages>(pickFolder(set, "2024-05-02")), .accepted = false};
        QCOMPARE(selectImages(*snapshot, filter, {}, cut).size(), days.at(1).flagged);
        QCOMPARE(days.at(1).scored, set.counts.scored / 2);
    }

    void anotherOrderIsOfferedAndWaitsToBeAccepted() {
        Session session;
        openModel(session);
        session.addSet(folder_ / "shifted", Role::Id);
        const SnapshotPtr before = session.wait();
        VERIFY_CONTAINS(notesOf(before->sets.at(0)), "near chance");
        QCOMPARE(before->labelOffer->accuracy, plainSet().calibration->accuracy);

        session.acceptLabelOffer(*before->labelOffer);
        const SnapshotPtr after = session.wait();
        QCOMPARE(after->sets.at(0).calibration->accuracy, plainSet().calibration->accuracy);
        VERIFY_CONTAINS(notesOf(after->sets.at(0)), "accepted mapping");
        QVERIFY(!after->labelOffer);

        session.openModel({.path = test::fixture("models/padded.th")});
        session.acceptLabelOffer(*before->labelOffer);
        VERIFY_CONTAINS(lastRefusal(session), "have changed");
        QVERIFY(!notesOf(session.wait()->sets.at(0)).contains("accepted mapping"));
    }

    void noOfferUndoesTheLabelsOfAnIdSet() {
        Session session;
        openModel(session);
        session.addSet(folder_ / "plain", Role::Id);
        session.addSet(folder_ / "shifted", Role::Ood);
        const std::vector<SetOverlap> overlaps = overlapsIn(*session.wait());
        QCOMPARE(overlaps.at(0).images, plainSet().counts.scored);
        VERIFY_CONTAINS(QString::fromStdString(describeOverlap(*session.wait(), overlaps.at(0))), "spoils");
        session.setRole(overlaps.at(0).set, Role::Audit);
        QVERIFY(!session.wait()->labelOffer);
    }

    void singleFilesMakeOneSet() {
        const ImageList& list = *plainSet().images;
        const fs::path first = list.root / list.paths.front();
        Session session;
        openModel(session);
        session.addFiles({list.root / list.paths.back(), first, first, list.root / "gone.png"}, Role::Audit);
        session.addFiles({first}, Role::Audit);
        session.addSet(first.parent_path(), Role::Audit);
        const SnapshotPtr snapshot = session.wait();
        QCOMPARE(lastRefusal(session), "");
        const SetView& two = snapshot->sets.at(0);
        QCOMPARE(two.name, "2 files");
        QCOMPARE(two.images->paths, (std::vector{list.paths.front(), list.paths.back()}));
        QCOMPARE(two.failures->at(0).path, "gone.png");
        QCOMPARE(two.labelOf(1), plainSet().labelOf(list.size() - 1));
        QCOMPARE(snapshot->sets.at(1).name, first.filename().string());
        session.addFiles({first}, Role::Id);
        VERIFY_CONTAINS(lastRefusal(session), "already");
        session.addFiles({folder_ / "labels.csv"}, Role::Id);
        VERIFY_CONTAINS(lastRefusal(session), "labels.csv: it is not an image");
    }

    void aDatasetsPartsGetTheirRoles() {
        const auto proposalFor = [](std::initializer_list<const char*> folders) {
            const test::ScratchFolder root;
            for (const char* folder : folders) {
                fs::create_directories(root / folder);
            }
            return describe(datasetIn(root.path()));
        };
        QCOMPARE(proposalFor({"train", "val", "test", "meta", ".git"}),
                 "train as fit, val as id, test as audit; not meta");
        QCOMPARE(proposalFor({"Test", "Train", "ood"}), "Train as fit, Test as id, ood as ood");
        QCOMPARE(proposalFor({"images/train2017", "images/val2017", "labels"}),
                 "train2017 as fit, val2017 as id");
        QCOMPARE(proposalFor({"car", "train"}), "");
        QCOMPARE(proposalFor({"bus", "car", "plane", "test tube", "train"}), "");
    }

    void everyRealFormatIsScored() {
        REQUIRE_REAL_DATA();
        Session session;
        openModel(session);
        session.addSet(test::realData("formats"), Role::Audit);
        const SetView set = session.wait()->sets.at(0);
        QCOMPARE(set.counts.failed, 0);
        QVERIFY(set.counts.scored > 180);
        for (const Problem& skipped : set.images->skipped) {
            VERIFY_CONTAINS(QString::fromStdString(skipped.path),
                            QRegularExpression("LICENSE|README|copyright"));
        }
    }
};
OODSCOPE_TEST(OwnFilesTest)

#include "own_files_test.moc"
