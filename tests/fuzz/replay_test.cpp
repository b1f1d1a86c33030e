#include "tests/fuzz/targets.h"
#include "tests/support/test_support.h"

#include <random>

using namespace oodscope;

class ReplayTest : public QObject {
    Q_OBJECT

private slots:
    void seedsAndTheirMutantsAreReadOrRefused_data() {
        QTest::addColumn<std::size_t>("index");
        for (std::size_t index = 0; index < fuzz::targets().size(); ++index) {
            QTest::newRow(std::string(fuzz::targets()[index].name).c_str()) << index;
        }
    }

    // Any exception but a refusal ends the test.
    void seedsAndTheirMutantsAreReadOrRefused() {
        QFETCH(std::size_t, index);
        const fuzz::Target& target = fuzz::targets()[index];
        const test::ScratchFolder folder;
        const fuzz::Runner runner(target, test::fixture(""), folder.path());
        std::mt19937 random(index);
        int seedsRead = 0;
        int mutantsRefused = 0;
        for (const auto& seed : fuzz::seedsOf(target, test::fixture(""))) {
            const std::string contents = test::readFile(seed);
            seedsRead += runner.accepts(contents) ? 1 : 0;
            for (int round = 0; round < 40; ++round) {
                std::string mutant = contents;
                mutant[random() % mutant.size()] = static_cast<char>(random());
                mutant.resize(round % 4 == 0 ? random() % mutant.size() : mutant.size());
                mutantsRefused += runner.accepts(mutant) ? 0 : 1;
            }
        }
        QVERIFY(seedsRead > 0);
        QVERIFY(mutantsRefused > 0);
    }
};
OODSCOPE_TEST(ReplayTest)

#include "replay_test.moc"
