#include "tests/support/test_support.h"

#include <fstream>
#include <iterator>

namespace oodscope::test {

std::vector<SuiteFactory>& suites() {
    static std::vector<SuiteFactory> all;
    return all;
}

std::filesystem::path fixture(const std::filesystem::path& relative) {
    return OODSCOPE_FIXTURES / relative;
}

std::filesystem::path realData(const std::filesystem::path& relative) {
    const std::filesystem::path root = qEnvironmentVariable("OODSCOPE_TEST_DATA").toStdString();
    return root.empty() ? root : root / relative;
}

void writeFile(const std::filesystem::path& file, std::string_view contents) {
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << contents;
}

std::string readFile(const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary);
    return {std::istreambuf_iterator<char>(stream), {}};
}

QString messageOf(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::exception& error) {
        return QString::fromUtf8(error.what());
    }
    return {};
}

} // namespace oodscope::test
