#pragma once

#include "formats/model_file.h"
#include "tests/support/test_support.h"

#include <string>
#include <utility>
#include <vector>

namespace oodscope::test {

std::string formatFixture(const QString& name);

/// Reads `contents` as a file named model.bin.
ModelFile modelFrom(std::string_view contents);
QString refusalOf(std::string_view contents);

/// In the form of fixtures/formats/weights.txt. Throws std::out_of_range for an element outside its bytes.
QString describe(const TensorFile& contents);

using ZipEntries = std::vector<std::pair<std::string, std::string>>;
std::string zipOf(const ZipEntries& entries);

std::string safetensorsOf(std::string_view header, std::size_t dataBytes);

} // namespace oodscope::test
