#pragma once

#include <QObject>
#include <QTemporaryDir>
#include <QTest>

#include <cmath>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace oodscope::test {

using SuiteFactory = std::unique_ptr<QObject> (*)();
std::vector<SuiteFactory>& suites();

/// A file or folder under tests/fixtures.
std::filesystem::path fixture(const std::filesystem::path& relative);

/// A file or folder under OODSCOPE_TEST_DATA; empty when that is not set.
std::filesystem::path realData(const std::filesystem::path& relative);

/// Writes a file, making the folders above it.
void writeFile(const std::filesystem::path& file, std::string_view contents);
std::string readFile(const std::filesystem::path& file);

/// The message of what `action` throws; empty when it throws nothing.
QString messageOf(const std::function<void()>& action);

class ScratchFolder {
public:
    ScratchFolder() = default;
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    /// Qt cannot remove a file whose name is not UTF-8.
    ~ScratchFolder() {
        std::error_code leftToQt;
        std::filesystem::remove_all(path(), leftToQt);
    }

    std::filesystem::path path() const { return folder_.path().toStdString(); }
    std::filesystem::path operator/(const std::filesystem::path& relative) const { return path() / relative; }

private:
    QTemporaryDir folder_;
};

} // namespace oodscope::test

/// Adds a Qt Test class to its folder's binary.
#define OODSCOPE_TEST(Suite)                                                                                 \
    [[maybe_unused]] static const bool registered##Suite =                                                   \
        (oodscope::test::suites().push_back(                                                                 \
             []() -> std::unique_ptr<QObject> { return std::make_unique<Suite>(); }),                        \
         true);

#define VERIFY_NEAR(actual, expected, tolerance)                                                             \
    do {                                                                                                     \
        const double nearActual = (actual);                                                                  \
        const double nearExpected = (expected);                                                              \
        QVERIFY2(std::abs(nearActual - nearExpected) <= (tolerance),                                         \
                 qPrintable(QString("%1 is %2, expected %3")                                                 \
                                .arg(#actual)                                                                \
                                .arg(nearActual, 0, 'g', 12)                                                 \
                                .arg(nearExpected, 0, 'g', 12)));                                            \
    } while (false)

#define VERIFY_CONTAINS(text, part)                                                                          \
    do {                                                                                                     \
        const QString& containsText = (text);                                                                \
        QVERIFY2(containsText.contains(part), qPrintable("the text was: " + containsText));                  \
    } while (false)

#define REQUIRE_REAL_DATA()                                                                                  \
    do {                                                                                                     \
        if (oodscope::test::realData("").empty()) {                                                          \
            QSKIP("OODSCOPE_TEST_DATA is not set");                                                          \
        }                                                                                                    \
    } while (false)
