#pragma once

#include "pipeline/session.h"

namespace oodscope {

struct DemoModelInfo {
    DemoModel model;
    std::string_view key; ///< In lessons and flags, and in its file's name.
    std::string_view title;
};

/// Indexed by the enumeration's values.
inline constexpr std::array<DemoModelInfo, 4> demoModels{
    {{DemoModel::DeConf, "deconf-c", "DeConf-C model"},
     {DemoModel::Plain, "plain", "plain twin"},
     {DemoModel::Proser, "proser", "PROSER twin"},
     {DemoModel::Evidential, "evidential", "evidential twin"}}};

inline std::string fileNameOf(DemoModel model) {
    return "fashion-" + std::string(demoModels.at(static_cast<std::size_t>(model)).key) + ".safetensors";
}

/// None for a model that is not the demo's.
inline std::optional<DemoModel> demoModelOf(const std::optional<ModelInfo>& model) {
    for (const DemoModelInfo& demo : demoModels) {
        if (model && model->path.filename() == fileNameOf(demo.model) &&
            model->path.parent_path().filename().native().starts_with("oodscope-demo-")) {
            return demo.model;
        }
    }
    return std::nullopt;
}

} // namespace oodscope
