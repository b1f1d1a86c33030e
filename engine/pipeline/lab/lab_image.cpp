#include "pipeline/lab/lab_image.h"

#include "core/error.h"
#include "images/preprocess.h"
#include "images/stand_ins.h"
#include "pipeline/inspection.h"

namespace oodscope {
namespace {

struct InputMaker {
    const Preprocessing& preprocessing;

    Picture operator()(const std::filesystem::path& file) const {
        return loadModelInput(file, preprocessing);
    }

    Picture operator()(const Picture& picture) const { return inputFor(picture, preprocessing); }

    Picture operator()(LabImage::Noise /*noise*/) const {
        std::mt19937_64 random(preprocessing.size.area());
        return uniformNoise(preprocessing.size, random);
    }
};

} // namespace

Picture LabImage::inputFor(const Preprocessing& preprocessing) const {
    const std::scoped_lock lock(mutex_);
    for (const auto& [known, input] : inputs_) {
        if (known == preprocessing) {
            return input;
        }
    }
    try {
        return inputs_.emplace_back(preprocessing, std::visit(InputMaker{preprocessing}, source_)).second;
    } catch (const InputError& error) {
        throw InputError(name_ + " cannot be used: " + error.what() + ".");
    }
}

} // namespace oodscope
