#include "core/score_settings.h"

#include "core/error.h"

#include <cmath>
#include <format>

namespace oodscope {

void ScoreSettings::check() const {
    for (const ScoreParameter& parameter : scoreParameters) {
        const double value = this->*parameter.value;
        if (!(value >= parameter.least && value <= parameter.most) ||
            (parameter.isWhole && value != std::floor(value))) {
            throw InputError(std::format("{} must be a {}number from {} to {:.0f}.", parameter.title,
                                         parameter.isWhole ? "whole " : "", parameter.least, parameter.most));
        }
    }
}

} // namespace oodscope
