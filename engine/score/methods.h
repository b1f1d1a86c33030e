#pragma once

#include "score/method.h"

// Each is defined in methods/, under its id or that of its family.
namespace oodscope {

extern const ScoreMethod autoScore;
extern const ScoreMethod mspScore;
extern const ScoreMethod maxLogitScore;
extern const ScoreMethod energyScore;
extern const ScoreMethod entropyScore;
extern const ScoreMethod genScore;
extern const ScoreMethod deconfHScore;
extern const ScoreMethod deconfGScore;
extern const ScoreMethod proserScore;
extern const ScoreMethod evidentialScore;
extern const ScoreMethod topBoxesScore;
extern const ScoreMethod gradNormScore;
extern const ScoreMethod klMatchingScore;
extern const ScoreMethod mahalanobisScore;
extern const ScoreMethod relativeMahalanobisScore;
extern const ScoreMethod unitMahalanobisScore;
extern const ScoreMethod relativeUnitMahalanobisScore;
extern const ScoreMethod residualScore;
extern const ScoreMethod vimScore;
extern const ScoreMethod reactScore;
extern const ScoreMethod genReactScore;
extern const ScoreMethod genResidualScore;
extern const ScoreMethod pnmlScore;
extern const ScoreMethod knnScore;
extern const ScoreMethod ashScore;
extern const ScoreMethod scaleScore;
extern const ScoreMethod fdbdScore;
extern const ScoreMethod nciScore;
extern const ScoreMethod rtlScore;
extern const ScoreMethod robustRtlScore;
extern const ScoreMethod onlineRtlScore;
extern const ScoreMethod odinScore;
extern const ScoreMethod deconfPerturbedScore;

} // namespace oodscope
