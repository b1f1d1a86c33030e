#pragma once

#include "core/digest.h"
#include "core/figures.h"
#include "core/fitted_state.h"

#include <optional>

// What the cache keeps that is more than one array. See kept_array.h.
namespace oodscope {

struct KeptFit {
    FittedState state;
    std::string note;
};

/// Its arrays are mapped. None unless all are there.
std::optional<KeptFit> findKeptFit(Digest key);
void keepFit(Digest key, const KeptFit& fit);

std::optional<Calibration> findKeptCalibration(Digest key);
void keepCalibration(Digest key, const Calibration& calibration);

} // namespace oodscope
