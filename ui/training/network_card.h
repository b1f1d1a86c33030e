#pragma once

#include "ui/training/request_editor.h"

namespace oodscope {

class SharedState;

/// The head, the network or model to start from, and where the result goes.
class NetworkCard : public RequestEditor {
public:
    NetworkCard(RequestDraft& draft, const SharedState& state);

    /// Takes the request's files as the user's own choice, as when a training is resumed.
    void keepNames(const TrainingRequest& request);
    /// After a model has been written, so that the next one does not replace it.
    void forgetNames() { isNameChosen_ = false; }

private:
    void addHead(const SharedState& state);
    void addNetwork(const SharedState& state);
    void addOutput();
    /// Names files that do not exist, unless the user has chosen the name.
    void nameFiles(TrainingRequest& request);

    bool isNameChosen_ = false;
    std::filesystem::path resumedData_; ///< Other images make another training, with other names.
    bool wantsBaseline_ = true;
};

} // namespace oodscope
