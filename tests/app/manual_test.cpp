#include "pipeline/session.h"
#include "tests/app/cli_call.h"
#include "tests/support/image_folder.h"

#include <QRegularExpression>

using namespace oodscope;
using namespace oodscope::test;
namespace fs = std::filesystem;

namespace {

fs::path checkout() {
    return fs::canonical(fixture("../.."));
}

QString textOf(const fs::path& file) {
    return QString::fromStdString(readFile(file));
}

std::vector<fs::path> pages() {
    std::vector<fs::path> found;
    for (const fs::path& folder : {checkout(), checkout() / "docs", checkout() / "docs/guides"}) {
        std::ranges::copy_if(fs::directory_iterator(folder), std::back_inserter(found),
                             [](const fs::path& file) { return file.extension() == ".md"; });
    }
    std::ranges::sort(found);
    return found;
}

QStringList captures(const QString& pattern, const QString& text) {
    QStringList found;
    for (const auto& match :
         QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(text)) {
        found << match.captured(1);
    }
    return found;
}

QString wholeManual() {
    QString text;
    for (const fs::path& page : pages()) {
        text += textOf(page);
    }
    return text;
}

/// Photos of four classes, which a small network soon tells apart.
void writePets(const fs::path& folder, unsigned seed) {
    for (int low = 0; const char* name : {"bird", "cat", "dog", "fish"}) {
        for (int index = 0; index < 16; ++index) {
            writeNoise(folder / name / (std::to_string(index) + ".png"), ++seed, low + index, low + 80);
        }
        low += 50;
    }
}

} // namespace

class ManualTest : public QObject {
    Q_OBJECT

    ScratchFolder standIns_;

private slots:
    /// Small stand-ins, under the names that the manual's examples use.
    void initTestCase() {
        for (unsigned seed = 0;
             const char* name : {"photos", "new-photos", "train", "val", "cifar10-fit", "cifar10-test"}) {
            writePets(standIns_ / name, seed += 100);
        }
        writeImages(standIns_ / "outliers", 30);
        writeImages(standIns_ / "cifar100", 30);
        for (const auto& [own, name] : {std::pair("detr", "detr"),
                                        {"images", "val2017"},
                                        {"annotations.json", "instances_val2017.json"}}) {
            fs::copy(fixture("detectors") / own, standIns_ / name);
        }

        VERIFY_RAN(callCli({"train", "--data", standIns_ / "train", "--head", "linear", "--arch", "cnn",
                            "--size", "16", "--epochs", "15", "--out", standIns_ / "model.safetensors"}));
        for (const char* name : {"model.pt", "resnet20.th"}) {
            fs::copy(standIns_ / "model.safetensors", standIns_ / name);
        }
    }

    void itsCommandsRun_data() {
        QTest::addColumn<QString>("commands");
        for (const fs::path& page : pages()) {
            if (const QStringList blocks = captures(R"(^```sh\n([^`]*)^```)", textOf(page));
                !blocks.empty()) {
                QTest::newRow(page.lexically_relative(checkout()).c_str()) << blocks.join("");
            }
        }
    }

    // A page's blocks run in order, in a folder of their own.
    void itsCommandsRun() {
        QFETCH(QString, commands);
        const ScratchFolder folder;
        fs::copy(standIns_.path(), folder.path(), fs::copy_options::recursive);
        writeFile(folder / "commands.sh", commands.toStdString());
        VERIFY_RAN(callProgram("bash", {checkout() / "tests/app/run_manual.sh",
                                        fs::path(OODSCOPE_CLI).parent_path(), folder.path()}));
    }

    void everyRunCommandExists() {
        const QString usage = callProgram("bash", {checkout() / "run", "help"}).out;
        const QStringList named = captures(R"(\./run ([a-z][a-z-]*)(?![\w./]))", wholeManual());
        QVERIFY(named.contains("test"));
        for (const QString& command : named) {
            QVERIFY2(command == "help" || usage.contains(QRegularExpression("\\./run " + command + "\\s")),
                     qPrintable(command));
        }
    }

    void everyFlagAndScoreIsExplained() {
        QStringList names = captures(R"( -l ([\w-]+))", callCli({"completion", "fish"}).out);
        QVERIFY(names.contains("keep"));
        // One row covers the second model's flags.
        names.replaceInStrings(QRegularExpression("^(against-)?"), "--");
        names.replaceInStrings("--twin", "--against-twin");
        for (const SnapshotPtr empty = Session().snapshot(); const ScoreInfo& score : empty->scores) {
            names << '`' + QString::fromStdString(score.id) + '`';
        }
        const QString manual = wholeManual();
        names.removeDuplicates();
        names.removeIf(
            [&](const QString& name) { return manual.contains(QRegularExpression(name + "(?![\\w-])")); });
        QVERIFY2(names.empty(), qPrintable("No page names " + names.join(' ')));
    }

    void everyLinkLeadsSomewhere() {
        QStringList broken;
        for (const fs::path& page : pages()) {
            for (const QString& link : captures(R"((?<!\x22)\]\((?!https?:)([^)\s]+)\))", textOf(page))) {
                const QString file = link.section('#', 0, 0);
                const fs::path target = file.isEmpty() ? page : page.parent_path() / file.toStdString();
                const auto anchors = [&] {
                    return captures("^#+ (.*)", textOf(target).toLower())
                        .replaceInStrings(QRegularExpression(R"([^\w -])"), "")
                        .replaceInStrings(" ", "-");
                };
                if (!fs::exists(target) ||
                    (link.contains('#') && !anchors().contains(link.section('#', 1)))) {
                    broken << QString("%1: %2").arg(page.filename().c_str(), link);
                }
            }
        }
        QVERIFY2(broken.empty(), qPrintable(broken.join(", ")));
    }
};
OODSCOPE_TEST(ManualTest)

#include "manual_test.moc"
