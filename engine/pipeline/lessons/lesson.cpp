#include "pipeline/lessons/lesson.h"

#include "core/error.h"
#include "formats/user_text.h"
#include "pipeline/lessons/lesson_settings.h"

#include <ranges>
#include <utility>

namespace oodscope {
namespace {

constexpr std::string_view signature = "oodscope lesson ";
constexpr std::string_view version = "1";

/// Takes the lines after the first, and throws InputError with a clause.
class LessonBuilder {
public:
    explicit LessonBuilder(std::filesystem::path folder) : folder_(std::move(folder)) {}

    void add(std::string_view line) {
        if (line.starts_with("//")) {
            return;
        }
        if (line.empty()) {
            isInSettings_ = false;
            gap_ = gap_.empty() ? "" : "\n";
        } else if (line.starts_with("## ")) {
            beginStep(trimmed(line.substr(3)));
        } else if (lesson_.steps.empty()) {
            if (!line.starts_with("# ") || !lesson_.title.empty()) {
                throw InputError("text before its first \"## step\", other than one \"# title\",");
            }
            lesson_.title = trimmed(line.substr(2));
        } else if (isInSettings_) {
            addSetting(line);
        } else {
            addText(line);
        }
    }

    Lesson take() { return std::move(lesson_); }

private:
    LessonStep& step() { return lesson_.steps.back(); }

    void beginStep(std::string_view title) {
        lesson_.steps.push_back({std::string(title), lesson_.steps.empty() ? LessonSetup() : step().setup});
        isInSettings_ = true;
        gap_.clear();
    }

    void addSetting(std::string_view line) {
        const std::size_t colon = line.find(':');
        if (colon == std::string_view::npos) {
            throw InputError("text with no empty line before it, where \"key: value\" belongs,");
        }
        const std::string_view key = trimmed(line.substr(0, colon));
        const std::string_view value = trimmed(line.substr(colon + 1));
        if (key == "check") {
            step().claims.push_back(parseClaim(value));
        } else {
            applySetting(step().setup, key, value, folder_);
        }
    }

    void addText(std::string_view line) {
        std::string words = std::exchange(gap_, " ");
        for (std::size_t open = line.find('{'); open != std::string_view::npos; open = line.find('{')) {
            words += line.substr(0, open);
            line.remove_prefix(open + 1);
            if (line.starts_with('{')) {
                words += '{';
                line.remove_prefix(1);
                continue;
            }
            const std::size_t close = line.find('}');
            if (close == std::string_view::npos) {
                throw InputError("a { with no }");
            }
            step().text.emplace_back(std::exchange(words, {}));
            step().text.emplace_back(availableQuantity(line.substr(0, close)));
            line.remove_prefix(close + 1);
        }
        step().text.emplace_back(words.append(line));
    }

    Quantity availableQuantity(std::string_view text) {
        Quantity quantity = parseQuantity(text);
        if (isReadInLab(quantity) && step().setup.view != "Lab") {
            throw InputError(inQuotes(text) + ", which needs \"view: lab\",");
        }
        if (quantity.isOfSecondModel && !step().setup.second) {
            throw InputError(inQuotes(text) + ", which needs a model under \"second:\",");
        }
        return quantity;
    }

    std::filesystem::path folder_;
    Lesson lesson_;
    bool isInSettings_ = false;
    std::string gap_; ///< What goes before the next line of text.
};

Lesson parse(std::string_view text, const std::filesystem::path& file) {
    const std::string_view first = trimmed(text.substr(0, text.find('\n')));
    if (!first.starts_with(signature)) {
        throw FileFault("is not a lesson: its first line must be \"oodscope lesson 1\".");
    }
    if (first.substr(signature.size()) != version) {
        throw FileFault(
            "is a lesson in another version of the format than 1. Open it with a newer oodscope.");
    }
    LessonBuilder builder(file.parent_path());
    std::size_t number = 1;
    for (const auto line : text | std::views::split('\n') | std::views::drop(1)) {
        ++number;
        try {
            builder.add(trimmed({line.begin(), line.end()}));
        } catch (const InputError& error) {
            throw faultOnLine(number, error.what(), "The manual's page on teaching has the format.");
        }
    }
    Lesson lesson = builder.take();
    if (lesson.steps.empty()) {
        throw FileFault("has no steps. Start each with a line such as \"## Its title\".");
    }
    if (lesson.title.empty()) {
        lesson.title = file.stem().string();
    }
    return lesson;
}

} // namespace

Lesson parseLesson(std::string_view text, const std::filesystem::path& file) {
    return namingFile(file, [&] { return parse(text, file); });
}

Lesson readLesson(const std::filesystem::path& file) {
    constexpr std::uint64_t mostBytes = std::uint64_t{1} << 20;
    constexpr std::size_t mostLines = 10'000;
    return namingFile(
        file, [&] { return parse(readUserText(InputFile(file), "a lesson", mostBytes, mostLines), file); });
}

} // namespace oodscope
