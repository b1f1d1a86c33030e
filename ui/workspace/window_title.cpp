#include "ui/workspace/window_title.h"

#include "ui/common/wording.h"
#include "ui/state/shared_state.h"

#include <QWidget>

namespace oodscope {

void keepTitle(QWidget& window, SharedState& state) {
    const auto show = [&window, &state] {
        const Snapshot& snapshot = *state.snapshot();
        window.setWindowTitle(snapshot.model ? shown(snapshot.model->name) + " – oodscope" : "oodscope");
    };
    QObject::connect(&state, &SharedState::resultsChanged, &window, show);
    show();
}

} // namespace oodscope
