#include "pipeline/lab/score_gradient.h"

#include "core/error.h"
#include "model/aten_executor.h"
#include "model/normaliser.h"
#include "model/runnable.h"
#include "model/threads.h"
#include "model/torch_error.h"
#include "score/registry.h"
#include "score/slopes.h"
#include "score/statistics.h"

#include <ATen/ops/tensor.h>
#include <torch/csrc/autograd/autograd.h>

namespace oodscope {
namespace {

at::Tensor scoreOfRow(const Snapshot& snapshot, const at::Tensor& row) {
    const ScoreMethod& method = *scoreRegistry()[snapshot.activeScore];
    const std::shared_ptr<const FittedState>& state = snapshot.scores[snapshot.activeScore].fitted;
    if (method.kind() != ScoreKind::Fitted || !state) {
        return differentiableScore(method, row, snapshot.model->layout, snapshot.scoreSettings);
    }
    const Statistics statistics(*state);
    OutputBatch batch = OutputBatch::of(row, snapshot.model->layout);
    batch.labels = batch.logits.argmax(1);
    const at::Tensor measures = method.fitted.measure(statistics, batch, snapshot.scoreSettings);
    return method.fitted.combine != nullptr ? method.fitted.combine(statistics, measures) : measures;
}

/// Height × width × 3, for each byte.
at::Tensor slopesAt(const Snapshot& snapshot, const Picture& picture) {
    const TensorProgram& program = *snapshot.runnable->program;
    const Preprocessing& preprocessing = snapshot.model->preprocessing;
    const Normaliser normalise(preprocessing, program.inputChannels, program.device);
    const at::Tensor pixels =
        at::tensor(picture.rgb).view({1, picture.size.height, picture.size.width, Picture::channels});
    // The normaliser may round, which has no slope, so the derivative starts after it.
    const at::Tensor input = normalise(pixels.to(program.device)).requires_grad_();
    const auto batch = static_cast<std::int64_t>(std::max<std::size_t>(program.fixedBatch, 1));
    const at::Tensor rows = program.run(batch > 1 ? input.repeat({batch, 1, 1, 1}) : input);
    const at::Tensor score = scoreOfRow(snapshot, rows.slice(0, 0, 1).cpu()).sum();
    const at::Tensor slopes =
        torch::autograd::grad({score}, {input}).front().mul(normalise.fullRange()).div(255);
    const at::Tensor inRgb = preprocessing.bgr ? slopes.flip(1) : slopes;
    // A model of one channel sees grey, which all three bytes share.
    const double shares = static_cast<double>(Picture::channels) / static_cast<double>(program.inputChannels);
    return inRgb[0].div(shares).expand({Picture::channels, -1, -1}).permute({1, 2, 0});
}

} // namespace

std::string whyNoGradient(const Snapshot& snapshot) {
    if (!snapshot.runnable->program) {
        return "Push and saliency need a gradient, which this kind of model does not give. Open its "
               "checkpoint or "
               "a TorchScript export.";
    }
    if (snapshot.scores[snapshot.activeScore].kind == ScoreKind::Pooled) {
        return "Push and saliency need a score of one image alone. Choose one that is not pooled.";
    }
    return {};
}

PixelSlopes scoreGradient(const Snapshot& snapshot, const Picture& picture) {
    const ThreadLimit oneThread(1);
    try {
        const at::Tensor slopes =
            slopesAt(snapshot, picture).nan_to_num(0, 0, 0).to(at::kCPU, at::kFloat).contiguous();
        return {picture.size,
                {slopes.const_data_ptr<float>(), slopes.const_data_ptr<float>() + slopes.numel()}};
    } catch (const std::exception& error) {
        throw InputError("Push and saliency need the score's gradient, which could not be taken (" +
                         gistOf(error) + ").");
    }
}

} // namespace oodscope
