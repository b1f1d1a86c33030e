#include "pipeline/lessons/lesson_settings.h"

#include "core/error.h"
#include "core/number_text.h"
#include "formats/file_fault.h"
#include "pipeline/demo_models.h"
#include "score/registry.h"

#include <cmath>
#include <format>

namespace oodscope {
namespace {

struct View {
    std::string_view key;
    std::string_view title;
};

constexpr auto views = std::to_array<View>({{"images", "Images"},
                                            {"threshold", "Threshold"},
                                            {"calibration", "Calibration"},
                                            {"h-g", "h / g"},
                                            {"compare", "Compare"},
                                            {"audit", "Audit"},
                                            {"map", "Map"},
                                            {"lab", "Lab"},
                                            {"shift", "Shift"}});

struct Setting {
    std::string_view key;
    std::string_view value;

    [[noreturn]] void refuse(const std::string& wanted) const {
        throw InputError(std::format("{} for {}, which takes {},", inQuotes(value), key, wanted));
    }

    /// The place of the choice that the value names.
    template <typename Choices, typename Name = std::identity>
    std::size_t among(const Choices& choices, Name nameOfChoice = {}) const {
        std::string names;
        for (std::size_t place = 0; place < choices.size(); ++place) {
            const std::string_view name = std::invoke(nameOfChoice, choices[place]);
            if (name == value) {
                return place;
            }
            names.append(names.empty() ? "one of " : ", ").append(name);
        }
        refuse(names);
    }

    double between(double least, double most) const {
        const std::optional<double> number = parsed<double>(value);
        if (!number || *number < least || *number > most) {
            refuse(std::format("a number from {} to {}", least, most));
        }
        return *number;
    }

    DemoModel model() const { return demoModels.at(among(demoModels, &DemoModelInfo::key)).model; }
    std::string set() const { return value == "none" ? "" : std::string(value); }

    LessonImage image(const std::filesystem::path& folder) const {
        if (key.ends_with("-file")) {
            return {.file = folder / value};
        }
        if (value.find('/') == std::string_view::npos) {
            refuse("a set and a path, such as noise/uniform-11.png");
        }
        return {.inDemo = std::string(value)};
    }
};

/// False when the key is not one of the lab's.
bool applyToLab(LessonSetup& setup, const Setting& setting, const std::filesystem::path& folder) {
    const auto& [key, value] = setting;
    if (const auto* knob = std::ranges::find(knobs, key, &KnobInfo::key); knob != knobs.end()) {
        setup.edits = setup.edits.with(
            knob->knob, static_cast<int>(std::lround(setting.between(knob->least, knob->most))));
    } else if (key == "corruption") {
        setup.edits.corruption = allCorruptionKinds.at(setting.among(corruptionNames));
    } else if (key == "second") {
        setup.second = value == "none" ? std::nullopt : std::optional(setting.model());
    } else if (key == "image" || key == "image-file") {
        setup.image = setting.image(folder);
    } else if (key == "partner" || key == "partner-file") {
        setup.partner = setting.image(folder);
    } else if (key == "trace") {
        setup.traced = knobs.at(setting.among(knobs, &KnobInfo::key)).knob;
    } else if (key == "plot") {
        setup.plot = static_cast<LabPlot>(setting.among(labPlotNames));
    } else if (key == "saliency") {
        setup.showsSaliency = setting.among(std::array{"off", "on"}) == 1;
    } else {
        return false;
    }
    return true;
}

} // namespace

void applySetting(LessonSetup& setup, std::string_view key, std::string_view value,
                  const std::filesystem::path& folder) {
    const Setting setting{key, value};
    if (key == "view") {
        setup.view = views.at(setting.among(views, &View::key)).title;
    } else if (key == "model") {
        setup.model = setting.model();
    } else if (key == "score") {
        setup.score = scoreRegistry()[setting.among(scoreRegistry(), &ScoreMethod::id)]->id;
    } else if (key == "gamma") {
        const ScoreParameter& gamma =
            *std::ranges::find(scoreParameters, &ScoreSettings::genGamma, &ScoreParameter::value);
        setup.settings.genGamma = setting.between(gamma.least, gamma.most);
    } else if (key == "keep") {
        setup.keep = value == "tpr95" ? std::nullopt : std::optional(setting.between(0.001, 0.999));
    } else if (key == "temperature") {
        setup.temperature = value == "fit"
                                ? Temperature{.isFitted = true}
                                : Temperature{setting.between(Temperature::least, Temperature::most)};
    } else if (key == "outliers") {
        setup.outliers = setting.set();
    } else if (key == "only") {
        setup.shownSet = setting.set();
    } else if (!applyToLab(setup, setting, folder)) {
        throw InputError("the unknown setting " + inQuotes(key));
    }
}

} // namespace oodscope
