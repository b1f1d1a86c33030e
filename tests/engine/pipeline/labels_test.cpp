#include "core/snapshot.h"
#include "formats/class_file.h"
#include "formats/class_imagenet.h"
#include "pipeline/datasets.h"
#include "pipeline/labels/labels.h"
#include "tests/support/test_support.h"

using namespace oodscope;

namespace {

using Labels = std::vector<std::int32_t>;
using Names = std::vector<std::string>;

LabelClasses labelsOf(const ClassList& classes, std::size_t count, const Names& folders,
                      Role role = Role::Id) {
    const std::array sets{LabelNames{"set", role, folders}};
    return matchLabels(classes, count, sets).sets.front();
}

ClassList animals() {
    return {{"sea lion", {"n01"}}, {"crane", {"n02"}}, {"crane", {"n03"}}, {"cat", {"n04", "sea lion"}}};
}

} // namespace

class LabelsTest : public QObject {
    Q_OBJECT

private slots:
    void classesOfOneNameAreShownApart() {
        QCOMPARE(matchLabels({{"crane"}, {"owl"}, {"crane"}}, 3, {}, {}).classNames,
                 (std::vector<std::string>{"crane (0)", "owl", "crane (2)"}));
    }

    void foldersMatchByNameNotByOrder() {
        QCOMPARE(labelsOf(animals(), 4, {"CAT", "Sea_Lion", "n03"}).classOfName, (Labels{3, 0, 2}));
        QCOMPARE(labelsOf({{"tea"}, {"caf\u00e9"}}, 2, {"CAFE\u0301"}).classOfName, Labels{1});
    }

    void aNameOfTwoClassesLabelsNothing() {
        const LabelClasses labels = labelsOf(animals(), 4, {"cat", "crane"});
        QCOMPARE(labels.classOfName, (Labels{3, noLabel}));
        VERIFY_CONTAINS(QString::fromStdString(labels.notes.at(0)), "crane");
    }

    void numbersMatchByValue() {
        QCOMPARE(labelsOf({}, 11, {"007", "10", "2"}).classOfName, (Labels{7, 10, 2}));
    }

    void numbersThatCountFromOneAreNotTrusted() {
        QCOMPARE(labelsOf({}, 3, {"1", "2", "3"}).classOfName, Labels(3, noLabel));
    }

    void aNumberThatIsHeldOutLeavesTheOthersTrusted() {
        const auto classesOf = [](const std::vector<std::string>& names) {
            const LabelNames set{.names = names, .unused = {names.size() - 1}};
            return matchLabels({}, 2, {&set, 1}).sets.front().classOfName;
        };
        QCOMPARE(classesOf({"0", "1", "2"}), (std::vector{0, 1, noLabel}));
        QCOMPARE(classesOf({"1", "2"}), (std::vector{noLabel, noLabel}));
    }

    void outliersHaveNoLabels() {
        QCOMPARE(labelsOf(animals(), 4, {"cat"}, Role::Ood).classOfName, Labels{noLabel});
    }

    void someFoldersOfANamelessModelAskForAClassList() {
        const LabelClasses labels = labelsOf({}, 3, {"cat", "dog"});
        QCOMPARE(labels.classOfName, Labels(2, noLabel));
        VERIFY_CONTAINS(QString::fromStdString(labels.notes.at(0)), "class list");
    }

    void aWholeSetNamesTheClassesForAPartialOne() {
        const Names some{"dog"};
        const Names all{"ant", "cat", "dog"};
        const Names cameras{"cam a", "cam b", "cam c"};
        const std::array sets{LabelNames{"new", Role::Audit, cameras}, LabelNames{"val", Role::Id, some},
                              LabelNames{"train", Role::Fit, all}};
        const Labelling labelling = matchLabels({}, 3, sets);
        QCOMPARE(labelling.classNames, all);
        QCOMPARE(labelling.sets[0].classOfName, Labels(3, noLabel));
        QCOMPARE(labelling.sets[1].classOfName, Labels{2});
    }

    void datesCamerasAndSplitsNameNoClasses() {
        for (const Names& folders :
             {Names{"2024-05-01", "2024-05-02"}, Names{"Cam1", "camera_2"}, Names{"train", "val"}}) {
            QCOMPARE(labelsOf({}, 2, folders).classOfName, Labels(2, noLabel));
        }
        QCOMPARE(labelsOf({}, 2, {"camel", "camera"}).classOfName, (Labels{0, 1}));
    }

    void aThousandNamelessClassesAreImageNets() {
        const Names folders{"Goldfish", "n01440764", "n15075141"};
        const std::array sets{LabelNames{"val", Role::Id, folders}};
        const Labelling labelling = matchLabels({}, 1000, sets);
        QCOMPARE(labelling.sets[0].classOfName, (Labels{1, 0, 999}));
        QCOMPARE(labelling.classNames[281], "tabby");
        VERIFY_CONTAINS(QString::fromStdString(labelling.note), "ImageNet");

        ClassList withoutIds;
        Names others;
        for (const std::string& name : labelling.classNames) {
            withoutIds.push_back({name});
            others.push_back("part " + std::to_string(1000 + others.size()));
        }
        QCOMPARE(labelsOf(withoutIds, 1000, folders).classOfName, (Labels{1, 0, 999}));
        QCOMPARE(labelsOf({}, 1000, others).classOfName.back(), 999);
        std::ranges::reverse(withoutIds);
        QCOMPARE(labelsOf(withoutIds, 1000, folders).classOfName, (Labels{998, noLabel, noLabel}));
    }

    void theBuiltInIdsAreThoseOfImageNetsOwnList() {
        REQUIRE_REAL_DATA();
        const auto id = [](const ClassName& name) { return name.aliases.front(); };
        QVERIFY(std::ranges::equal(imageNetClasses(),
                                   readClassFile(test::realData("imagenet/synset_words.txt")), {}, id, id));
    }

    void aMappingNamesTheClassesOfANamelessModel() {
        const Names folders{"cat", "dog", "eel"};
        const std::array sets{LabelNames{"val", Role::Id, folders}};
        const Labelling labelling = matchLabels({}, 3, sets, {{"cat", 2}, {"dog", 0}});
        QCOMPARE(labelling.classNames, (Names{"dog", "class 1", "cat"}));
        QCOMPARE(labelling.sets[0].classOfName, (Labels{2, 0, noLabel}));
    }

    void aFoldersNameProposesItsRole() {
        QCOMPARE(proposedRole("/data/Train/"), Role::Fit);
        QCOMPARE(proposedRole("cifar10-test"), Role::Id);
        QCOMPARE(proposedRole("val2017"), Role::Id);
        QCOMPARE(proposedRole("test_ood"), Role::Ood);
        QCOMPARE(proposedRole("train_masks"), Role::Audit);
        QCOMPARE(proposedRole("train_val"), Role::Audit);
        QCOMPARE(proposedRole("/test/latest wood"), Role::Audit);
    }
};
OODSCOPE_TEST(LabelsTest)

#include "labels_test.moc"
