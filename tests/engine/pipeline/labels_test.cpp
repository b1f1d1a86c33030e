#include "core/snapshot.h"
#include "pipeline/paths.h"
#include "pipeline/work/labels.h"
#include "tests/support/test_support.h"

using namespace oodscope;

namespace {

using Labels = std::vector<std::int32_t>;
using Names = std::vector<std::string>;

FolderLabels labelsOf(const ClassList& classes, std::size_t count, const Names& folders,
                      Role role = Role::Id) {
    const std::array sets{FolderNames{"set", role, folders}};
    return labelFolders(classes, count, sets).sets.front();
}

ClassList animals() {
    return {{"sea lion", {"n01"}}, {"crane", {"n02"}}, {"crane", {"n03"}}, {"cat", {"n04", "sea lion"}}};
}

} // namespace

class LabelsTest : public QObject {
    Q_OBJECT

private slots:
    void foldersMatchByNameNotByOrder() {
        QCOMPARE(labelsOf(animals(), 4, {"CAT", "Sea_Lion", "n03"}).classOfFolder, (Labels{3, 0, 2}));
    }

    void aNameOfTwoClassesLabelsNothing() {
        const FolderLabels labels = labelsOf(animals(), 4, {"cat", "crane"});
        QCOMPARE(labels.classOfFolder, (Labels{3, noLabel}));
        VERIFY_CONTAINS(QString::fromStdString(labels.note), "crane");
    }

    void numbersMatchByValue() {
        QCOMPARE(labelsOf({}, 11, {"007", "10", "2"}).classOfFolder, (Labels{7, 10, 2}));
    }

    void numbersThatCountFromOneAreNotTrusted() {
        QCOMPARE(labelsOf({}, 3, {"1", "2", "3"}).classOfFolder, Labels(3, noLabel));
    }

    void outliersHaveNoLabels() {
        QCOMPARE(labelsOf(animals(), 4, {"cat"}, Role::Ood).classOfFolder, Labels{noLabel});
    }

    void someFoldersOfANamelessModelAskForAClassList() {
        const FolderLabels labels = labelsOf({}, 3, {"cat", "dog"});
        QCOMPARE(labels.classOfFolder, Labels(2, noLabel));
        VERIFY_CONTAINS(QString::fromStdString(labels.note), "class list");
    }

    void aWholeSetNamesTheClassesForAPartialOne() {
        const Names some{"dog"};
        const Names all{"ant", "cat", "dog"};
        const Names cameras{"cam a", "cam b", "cam c"};
        const std::array sets{FolderNames{"new", Role::Audit, cameras}, FolderNames{"val", Role::Id, some},
                              FolderNames{"train", Role::Fit, all}};
        const Labelling labelling = labelFolders({}, 3, sets);
        QCOMPARE(labelling.classNames, all);
        QCOMPARE(labelling.sets[0].classOfFolder, Labels(3, noLabel));
        QCOMPARE(labelling.sets[1].classOfFolder, Labels{2});
    }

    void aFoldersNameProposesItsRole() {
        QCOMPARE(proposedRole("/data/Train/"), Role::Fit);
        QCOMPARE(proposedRole("cifar10-test"), Role::Id);
        QCOMPARE(proposedRole("val2017"), Role::Id);
        QCOMPARE(proposedRole("test_ood"), Role::Ood);
        QCOMPARE(proposedRole("train_val"), Role::Audit);
        QCOMPARE(proposedRole("/test/latest wood"), Role::Audit);
    }
};
OODSCOPE_TEST(LabelsTest)

#include "labels_test.moc"
