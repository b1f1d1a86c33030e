#pragma once

#include "tests/support/test_support.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

namespace oodscope::test {

struct CliResult {
    int exitCode = -1; ///< Also for a crash.
    QString out;
    QString err;
};

inline CliResult callCli(const std::vector<std::filesystem::path>& arguments) {
    QStringList words;
    for (const auto& argument : arguments) {
        words << QString::fromStdString(argument.string());
    }
    QProcess process;
    process.start(OODSCOPE_CLI, words);
    const bool ended = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

inline QJsonObject readJson(const std::filesystem::path& file) {
    return QJsonDocument::fromJson(QByteArray::fromStdString(readFile(file))).object();
}

using CsvRow = QMap<QString, QString>;

/// Only for files with no quoted cell.
inline QList<CsvRow> readPlainCsv(const std::filesystem::path& file) {
    QStringList lines = QString::fromStdString(readFile(file)).remove('\r').split('\n', Qt::SkipEmptyParts);
    const QStringList header = lines.isEmpty() ? QStringList() : lines.takeFirst().split(',');
    QList<CsvRow> rows;
    for (const QString& line : lines) {
        const QStringList cells = line.split(',');
        CsvRow& row = rows.emplace_back();
        for (qsizetype column = 0; column < header.size(); ++column) {
            row[header[column]] = cells.value(column);
        }
    }
    return rows;
}

} // namespace oodscope::test
