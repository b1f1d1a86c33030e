// Minus the regret of the predictive normalised maximum likelihood learner for the last layer.
// Bibas, Feder and Hassner, NeurIPS 2021.
#include "score/linear_layer.h"
#include "score/methods.h"
#include "score/parts/spectrum.h"
#include <cmath>

namespace oodscope {
namespace {

void fitSpan(const Fitting& fitting, Statistics& statistics) {
    const Spectrum spectrum =
        spectrumOfScatter(fitting, [](const OutputBatch& batch) { return unitRows(batch.features); });
    statistics.set("axes", spectrum.vectors);
    statistics.set("eigenvalues", spectrum.values);
}

at::Tensor negativeRegret(const Statistics& statistics, const OutputBatch& batch,
                          const ScoreSettings& /*settings*/) {
    const at::Tensor unit = unitRows(batch.features);
    const at::Tensor squares = unit.mm(statistics["axes"]).square();
    const at::Tensor leverage = squares.div(statistics["eigenvalues"]).sum(1);
    const at::Tensor outsideSpan = unit.square().sum(1).sub(squares.sum(1));
    const at::Tensor exponent = leverage.div(leverage.add(1)).maximum(outsideSpan).unsqueeze(1);
    // q ÷ (q + (1 − q) q^e) as a sigmoid, which holds when q rounds to 0 or 1.
    const at::Tensor logQ = logitsOf(statistics, unit).log_softmax(1);
    const at::Tensor terms = logQ.mul(exponent.neg().add(1)).sub(logQ.expm1().neg().log()).sigmoid();
    return terms.sum(1).log().div(-std::log(static_cast<double>(logQ.size(1))));
}

} // namespace

constinit const ScoreMethod pnmlScore{
    .id = "pnml",
    .title = "pNML",
    .summary = "Minus how far the last layer could be swayed by learning this one image.",
    .needs = {.lastLayer = true, .referenceImages = true},
    .fitted = {.fit = fitSpan, .measure = negativeRegret}};

} // namespace oodscope
