#include "ui/workspace/window_title.h"

#include "ui/common/wording.h"
#include "ui/state/shared_state.h"
#include "ui/state/workspace_state.h"

#include <QWidget>

namespace oodscope {

void keepTitle(QWidget& window, SharedState& state) {
    const auto show = [&window, &state] {
        QStringList parts;
        if (const std::filesystem::path& file = state.workspace().file(); !file.empty()) {
            parts << shownName(file.stem());
        }
        if (const auto& model = state.snapshot()->model) {
            parts << shown(model->name);
        }
        window.setWindowTitle((parts << "oodscope").join(" – "));
    };
    QObject::connect(&state, &SharedState::resultsChanged, &window, show);
    QObject::connect(&state.workspace(), &WorkspaceState::fileChanged, &window, show);
    show();
}

} // namespace oodscope
