#pragma once

#include "core/stated_network.h"
#include "model/weights.h"

// Before Qt, whose `slots` macro would break them.
#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>

#include <QJsonObject>

// The cases of tests/generators/network_fixtures.py.
namespace oodscope::test {

/// By name: each has a title, size, tensors and expected rows, and may have a config.
const QJsonObject& seededNetworks();

Weights seededWeights(const QJsonObject& network);

/// What its config says, if it has one.
StatedNetwork statedFor(const QJsonObject& network);

/// Two images, as 2 × height × width × 3 bytes.
at::Tensor seededImages(std::int64_t height, std::int64_t width);

} // namespace oodscope::test
