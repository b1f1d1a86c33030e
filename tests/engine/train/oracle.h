#pragma once

#include "formats/model_file.h"
#include "model/files/stored_weights.h"
#include "model/recognise.h"
#include "train/batch_source.h"

#include "tests/support/test_support.h"

// The cases of tests/generators/training_fixtures.py.
namespace oodscope::test {

inline constexpr Preprocessing oraclePreprocessing{
    .size = {18, 14}, .crop = 1, .mean = {0.5, 0.5, 0.5}, .std = {0.25, 0.25, 0.25}};

/// The tensors whose names start so, under the rest of their names.
inline Weights oracleTensors(const std::string& prefix) {
    static const Weights all = weightsFrom(readModelFile(fixture("training/oracle.safetensors")).weights);
    Weights found;
    for (const auto& [name, tensor] : all) {
        if (name.starts_with(prefix)) {
            found[name.substr(prefix.size())] = tensor.clone();
        }
    }
    if (found.empty()) {
        throw std::runtime_error("The fixture has no " + prefix);
    }
    return found;
}

inline NativeModel oracleModel(const std::string& head) {
    Weights weights = oracleTensors("body/");
    weights.merge(oracleTensors(head + "/start/"));
    return recognise(weights).model;
}

inline TrainingImages oracleImages() {
    const at::Tensor bytes = oracleTensors("pixels").at("").to(at::kByte);
    const auto* first = bytes.const_data_ptr<std::uint8_t>();
    return {oraclePreprocessing.size, {first, first + bytes.numel()}, {0, 1, 3, 3, 2, 0}};
}

/// The largest difference, as a share of the largest expected value.
inline double relativeError(const at::Tensor& actual, const at::Tensor& expected, double floor = 1e-3) {
    return actual.sub(expected).abs().max().item<double>() /
           std::max(expected.abs().max().item<double>(), floor);
}

} // namespace oodscope::test
