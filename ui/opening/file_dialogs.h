#pragma once

#include <QString>

#include <filesystem>
#include <functional>
#include <vector>

class QWidget;

// These return at once, and call back only when the user has chosen.
namespace oodscope {

using PathChosen = std::function<void(const std::filesystem::path&)>;

void askForFile(QWidget* parent, const QString& title, const QString& nameFilter, PathChosen chosen);
void askForFiles(QWidget* parent, const QString& title, const QString& nameFilter,
                 std::function<void(std::vector<std::filesystem::path>)> chosen);
void askForFolder(QWidget* parent, const QString& title, PathChosen chosen);
/// The suggested name's suffix, as in "scores.csv", is the kind of file. With none, it names a new folder.
void askWhereToSave(QWidget* parent, const QString& title, const QString& suggestedName, PathChosen chosen);

} // namespace oodscope
