#pragma once

#include "core/threshold_goal.h"
#include "pipeline/lessons/claim.h"
#include "pipeline/session.h"

// A lesson, from its plain file. docs/teaching.md has the format.
namespace oodscope {

/// With neither, the lab picks one by itself.
struct LessonImage {
    std::string inDemo; ///< A set's name, a slash, and a path in that set.
    std::filesystem::path file;
};

/// All that a step sets, so that it looks the same from whichever side it is reached.
struct LessonSetup {
    std::string view = "Lab"; ///< A tab's title.
    DemoModel model = DemoModel::DeConf;
    std::string score = "auto";
    ScoreSettings settings;
    std::optional<double> keep = defaultKeep; ///< With none, the threshold is at TPR95.
    Temperature temperature;                  ///< Its value is yet to be found when it isFitted.
    std::string outliers;                     ///< These two are sets' names, or empty.
    std::string shownSet;

    std::optional<DemoModel> second;
    LessonImage image;
    LessonImage partner;
    LabEdits edits;
    Knob traced = Knob::Noise;
    LabPlot plot = LabPlot::Confidence;
    bool showsSaliency = false;
};

struct LessonStep {
    std::string title;
    LessonSetup setup;
    std::vector<std::variant<std::string, Quantity>> text; ///< With '\n' between paragraphs.
    std::vector<Claim> claims;
};

struct Lesson {
    std::string title;
    std::vector<LessonStep> steps; ///< At least one.
};

/// `file` names it in errors, and its images lie beside that. Both throw an InputError that gives the line.
Lesson parseLesson(std::string_view text, const std::filesystem::path& file);
Lesson readLesson(const std::filesystem::path& file);

} // namespace oodscope
