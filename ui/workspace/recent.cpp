#include "ui/workspace/recent.h"

#include "ui/common/user_settings.h"

#include <QDir>
#include <QStandardPaths>

namespace oodscope {
namespace {

constexpr const char* recentKey = "recentWorkspaces";
constexpr std::size_t mostRecent = 8;

} // namespace

std::vector<std::filesystem::path> recentWorkspaces() {
    std::vector<std::filesystem::path> files;
    for (const QVariant& entry : userSettings().value(recentKey).toList()) {
        const std::filesystem::path file = entry.toByteArray().toStdString();
        if (std::error_code gone; std::filesystem::exists(file, gone)) {
            files.push_back(file);
        }
    }
    return files;
}

void noteRecentWorkspace(const std::filesystem::path& file) {
    QVariantList entries{QByteArray::fromStdString(file.native())};
    for (const std::filesystem::path& other : recentWorkspaces()) {
        if (other != file && std::cmp_less(entries.size(), mostRecent)) {
            entries << QByteArray::fromStdString(other.native());
        }
    }
    userSettings().setValue(recentKey, entries);
}

std::filesystem::path unnamedWorkspaceFolder() {
    return QDir(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation)).filesystemPath() /
           "oodscope" / "reviews";
}

} // namespace oodscope
