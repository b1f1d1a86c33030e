#pragma once

#include "core/image_measures.h"
#include "core/job_control.h"

#include <span>

namespace oodscope {

/// Whether the two differ by no more than resizing and recompressing would make them. Every part of the
/// picture must agree, so two objects before one background are told apart.
bool areNearCopies(const ImageMeasures& one, const ImageMeasures& other);

/// How many cells each way a closer look at the two should have; 0 when it would show no more.
int sideForCloserLook(PixelSize one, PixelSize other);

/// The same test on their grey levels at that many cells, where a line of small print counts too.
bool agreeCloseUp(std::span<const std::uint8_t> one, PixelSize size, std::span<const std::uint8_t> other,
                  PixelSize otherSize);

/// Has the last word on two images, by their indices, that areNearCopies(). It is called from several
/// threads.
using CloserLook = std::function<bool(std::uint32_t, std::uint32_t)>;

/// For each image, the first of its group of exact and near copies: itself if there is none before it. A null
/// entry stays alone.
std::vector<std::uint32_t> groupCopies(std::span<const ImageMeasures* const> images,
                                       const CloserLook& confirm, const JobControl& control = {});

} // namespace oodscope
