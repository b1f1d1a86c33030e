#pragma once

#include <qcustomplot.h>

namespace oodscope {

/// Labels an axis of log-odds with round probabilities: 0.1, 0.5, 0.9, 0.99… and then 1 − 1e-5 and beyond.
class ProbabilityTicker : public QCPAxisTicker {
protected:
    QVector<double> createTickVector(double tickStep, const QCPRange& range) override;
    QString getTickLabel(double tick, const QLocale& locale, QChar format, int precision) override;
};

} // namespace oodscope
