#pragma once

#include "core/snapshot.h"

#include <QString>
#include <QStringList>

#include <filesystem>
#include <string_view>

// How numbers and names are written, the same in every view.
namespace oodscope {

/// Bytes that are not UTF-8 become replacement characters.
QString shown(std::string_view text);
QString shownName(const std::filesystem::path& path);
QString shownLines(const std::vector<std::string>& sentences);
/// Qt guesses whether a tooltip is rich text. This makes any text come out as it was written.
QString plainToolTip(const QString& text);
/// For buttons and menus, where '&' would mark a shortcut.
QString withoutMnemonics(QString text);

QString countText(std::size_t count);
/// "1 image", "2,000 images"
QString countText(std::size_t count, const QString& noun);
QString percentText(double share, int decimals = 1);
QString fixedText(double value, int decimals);
/// Four significant digits.
QString numberText(double value);
/// Never rounds to 0 or 1: it gains digits near them, then turns to "1 − 3e-9".
QString probabilityText(double logOdds);
QString confidenceText(double probability);
QString scoreText(const ScoreInfo& score, double value);
QString durationText(double seconds);

QString classText(const Snapshot& snapshot, std::int32_t classIndex);
/// "h" or "g", marked where the model has no trained head.
QString factorName(const Snapshot& snapshot, const QString& factor);

/// "Held-out images (id)"
QString roleName(Role role);
QString roleExplanation(Role role);

} // namespace oodscope
