#pragma once

#include "ui/training/request_editor.h"

namespace oodscope {

/// The settings that have usual values, which follow the head.
class RecipeCard : public RequestEditor {
public:
    explicit RecipeCard(RequestDraft& draft);

private:
    void addParameters();
};

} // namespace oodscope
