#include "ui/opening/file_dialogs.h"

#include <QFileDialog>

namespace oodscope {
namespace {

QFileDialog* makeFileDialog(QWidget* parent, const QString& title, PathChosen chosen) {
    auto* dialog = new QFileDialog(parent, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(
        dialog, &QFileDialog::fileSelected, parent,
        [chosen = std::move(chosen)](const QString& file) { chosen(QFile::encodeName(file).toStdString()); });
    return dialog;
}

} // namespace

void askForFile(QWidget* parent, const QString& title, const QString& nameFilter, PathChosen chosen) {
    QFileDialog* dialog = makeFileDialog(parent, title, std::move(chosen));
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->setNameFilters({nameFilter, "All files (*)"});
    dialog->open();
}

void askForFiles(QWidget* parent, const QString& title, const QString& nameFilter,
                 std::function<void(std::vector<std::filesystem::path>)> chosen) {
    auto* dialog = new QFileDialog(parent, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    dialog->setNameFilters({nameFilter, "All files (*)"});
    QObject::connect(dialog, &QFileDialog::filesSelected, parent,
                     [chosen = std::move(chosen)](const QStringList& files) {
                         std::vector<std::filesystem::path> paths;
                         for (const QString& file : files) {
                             paths.emplace_back(QFile::encodeName(file).toStdString());
                         }
                         chosen(std::move(paths));
                     });
    dialog->open();
}

void askForFolder(QWidget* parent, const QString& title, PathChosen chosen) {
    QFileDialog* dialog = makeFileDialog(parent, title, std::move(chosen));
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setOption(QFileDialog::ShowDirsOnly);
    dialog->open();
}

void askWhereToSave(QWidget* parent, const QString& title, const QString& suggestedName, PathChosen chosen) {
    const QString suffix = QFileInfo(suggestedName).suffix();
    QFileDialog* dialog = makeFileDialog(parent, title, std::move(chosen));
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    if (!suffix.isEmpty()) {
        dialog->setNameFilter(QString("%1 files (*.%2)").arg(suffix.toUpper(), suffix));
    }
    dialog->setDefaultSuffix(suffix);
    dialog->selectFile(suggestedName);
    dialog->open();
}

} // namespace oodscope
