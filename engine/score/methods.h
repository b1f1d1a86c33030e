#pragma once

#include "score/method.h"

// Each is defined in methods/, under its id.
namespace oodscope {

extern const ScoreMethod autoScore;
extern const ScoreMethod mspScore;
extern const ScoreMethod maxLogitScore;
extern const ScoreMethod energyScore;
extern const ScoreMethod entropyScore;
extern const ScoreMethod genScore;
extern const ScoreMethod deconfHScore;
extern const ScoreMethod deconfGScore;

} // namespace oodscope
