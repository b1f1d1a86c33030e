#pragma once

#include <span>
#include <vector>

namespace oodscope {

/// How far a softmax is from the uniform distribution, as the share of the uniform one's entropy that it
/// lacks: 0 when all classes are equally likely, and 1 when one takes everything.
struct UniformDistance {
    double logOdds = 0; ///< Of the top class.
    double shannon = 0;
    double generalised = 0; ///< Over all the classes.
};

/// There are two logits or more.
UniformDistance distanceFromUniform(std::span<const float> logits, double gamma);

/// From the uniform distribution up to these log-odds, with the other classes sharing the rest evenly.
std::vector<UniformDistance> distanceCurve(std::size_t classes, double gamma, double highestLogOdds);

} // namespace oodscope
