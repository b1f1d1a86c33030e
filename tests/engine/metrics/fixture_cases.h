#pragma once

#include "tests/support/test_support.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace oodscope::test {

/// Adds a data row, with the column "expected", for each case in a fixture.
inline void addCases(const std::filesystem::path& file) {
    QTest::addColumn<QJsonObject>("expected");
    const QJsonArray cases =
        QJsonDocument::fromJson(QByteArray::fromStdString(readFile(fixture(file)))).array();
    QVERIFY(!cases.isEmpty());
    for (const auto& entry : cases) {
        QTest::newRow(qPrintable(entry.toObject()["name"].toString())) << entry.toObject();
    }
}

inline std::vector<double> numbersIn(const QJsonValue& array) {
    std::vector<double> numbers;
    for (const auto& number : array.toArray()) {
        numbers.push_back(number.toDouble());
    }
    return numbers;
}

} // namespace oodscope::test
