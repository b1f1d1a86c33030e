#include "ui/common/wording.h"

#include "core/review_text.h"

#include "core/duration_text.h"

#include <array>
#include <cmath>

namespace oodscope {
namespace {

QString withMinusSign(QString number) {
    return number.startsWith('-') ? number.replace(0, 1, u'−') : number;
}

QString exponentText(double value, int decimals) {
    return QString::number(value, 'e', decimals).replace("e-0", "e-").replace("e+0", "e").remove('+');
}

} // namespace

QString shown(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

QString shownName(const std::filesystem::path& path) {
    return shown((path.has_filename() ? path : path.parent_path()).filename().native());
}

QString shownLines(const std::vector<std::string>& sentences) {
    QStringList lines;
    for (const std::string& sentence : sentences) {
        lines << shown(sentence);
    }
    return lines.join('\n');
}

QString plainToolTip(const QString& text) {
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QString withoutMnemonics(QString text) {
    return text.replace('&', "&&");
}

QString countText(std::size_t count) {
    return QString::fromStdString(groupedText(count));
}

QString countText(std::size_t count, const QString& noun) {
    return countText(count) + ' ' + noun + (count == 1 ? "" : "s");
}

QString percentText(double share, int decimals) {
    // k ÷ n and 1 − (n − k) ÷ n differ in their last bit, which would round a tie both ways.
    return fixedText(std::round(share * 1e12) / 1e10, decimals) + " %";
}

QString fixedText(double value, int decimals) {
    return withMinusSign(QString::number(value, 'f', decimals));
}

QString numberText(double value) {
    const double size = std::abs(value);
    if (size == 0 || !std::isfinite(size)) {
        return withMinusSign(QString::number(value));
    }
    if (size < 1e-3 || size >= 1e6) {
        return withMinusSign(exponentText(value, 2));
    }
    return fixedText(value, std::max(0, 3 - static_cast<int>(std::floor(std::log10(size)))));
}

QString probabilityText(double logOdds) {
    // The distance from 1, worked out directly, keeps its digits where the probability has lost them.
    const double rest = 1 / (1 + std::exp(logOdds));
    if (rest > 0.5) {
        return numberText(1 / (1 + std::exp(-logOdds)));
    }
    if (rest < 1e-5) {
        return "1 − " + exponentText(std::max(rest, 1e-300), 1);
    }
    return fixedText(1 - rest, std::max(4, 1 - static_cast<int>(std::floor(std::log10(rest)))));
}

QString confidenceText(double probability) {
    if (probability > 0.9999) {
        return ">0.9999";
    }
    return probability < 0.0001 ? "<0.0001" : fixedText(probability, 4);
}

QString scoreText(const ScoreInfo& score, double value) {
    return score.isLogOdds ? probabilityText(value) : numberText(value);
}

QString durationText(double seconds) {
    return shown(roughDuration(seconds));
}

QString classText(const Snapshot& snapshot, std::int32_t classIndex) {
    return classIndex == noLabel ? QString() : shown(snapshot.classNames->at(classIndex));
}

QString factorName(const Snapshot& snapshot, const QString& factor) {
    const bool derived = snapshot.model && snapshot.model->decomposition == Decomposition::Derived;
    return derived ? factor + " (derived)" : factor;
}

QString roleName(Role role) {
    constexpr std::array titles{"Training sample", "Held-out images", "Known outliers", "Images to judge"};
    return titles.at(static_cast<std::size_t>(role)) + (" (" + shown(nameOf(role)) + ")");
}

QString roleExplanation(Role role) {
    constexpr std::array explanations{
        "Images that the model was trained on. They are not judged, and never set the threshold.",
        "Images of the model’s own classes that it was NOT trained on. They set the threshold.",
        "Images that the model should reject. They measure how well a score finds outliers.",
        "Images that you want a verdict on. They are ranked and flagged, and never set the threshold."};
    return explanations.at(static_cast<std::size_t>(role));
}

} // namespace oodscope
