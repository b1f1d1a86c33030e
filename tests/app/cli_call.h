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

struct Arguments : std::vector<std::filesystem::path> {
    using vector::vector;

    Arguments operator+(const Arguments& more) const {
        Arguments all = *this;
        all.insert(all.end(), more.begin(), more.end());
        return all;
    }
};

inline CliResult callProgram(const QString& program, const Arguments& arguments) {
    QStringList words;
    for (const auto& argument : arguments) {
        words << QString::fromStdString(argument.string());
    }
    QProcess process;
    process.start(program, words);
    const bool ended = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

inline CliResult callCli(const Arguments& arguments) {
    return callProgram(OODSCOPE_CLI, arguments);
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

/// Empty when there is none.
inline CsvRow rowFor(const QList<CsvRow>& rows, const QString& set, const QString& path) {
    const auto found = std::ranges::find_if(
        rows, [&](const CsvRow& row) { return row["path"] == path && row["set"] == set; });
    return found == rows.end() ? CsvRow() : *found;
}

} // namespace oodscope::test

#define VERIFY_RAN(call)                                                                                     \
    do {                                                                                                     \
        const oodscope::test::CliResult& ranResult = (call);                                                 \
        QVERIFY2(ranResult.exitCode == 0, qPrintable(ranResult.err));                                        \
    } while (false)
