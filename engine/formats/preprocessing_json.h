#pragma once

#include "core/preprocessing.h"
#include "formats/json.h"

// Trained models and threshold files both hold this record, so no key may change its meaning.
namespace oodscope {

Json recordOf(const PreprocessingChoices& choices);
/// Throws FileFault or Json::exception when it is misshapen, and InputError when a value is out of range.
PreprocessingChoices preprocessingIn(const Json& record);

} // namespace oodscope
