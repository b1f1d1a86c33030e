#pragma once

#include "core/training_request.h"
#include "ui/common/card.h"

#include <functional>
#include <vector>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QSpinBox;

namespace oodscope {

/// The request that the form's cards edit together. Each editor changes it, and then all of them show it.
class RequestDraft : public QObject {
    Q_OBJECT

public:
    const TrainingRequest& request() const { return request_; }
    void edit(const std::function<void(TrainingRequest&)>& change);
    /// `complete` follows every edit, and fills in what depends on the rest.
    void completeWith(std::function<void(TrainingRequest&)> complete) { complete_ = std::move(complete); }

signals:
    void changed();

private:
    TrainingRequest request_{.architecture = "resnet20",
                             .recipe = usualRecipe(HeadKind::DeConfC, Origin::Scratch)};
    std::function<void(TrainingRequest&)> complete_;
};

/// A card of labelled rows, each bound to a part of the request.
class RequestEditor : public Card {
protected:
    struct Naming {
        QString objectName;
        QString label;
        QString explanation;
    };
    template <typename Value>
    struct Binding {
        std::function<Value(const TrainingRequest&)> read;
        std::function<void(TrainingRequest&, Value)> write;
    };
    using Condition = std::function<bool(const TrainingRequest&)>;

    RequestEditor(RequestDraft& draft, const QString& objectName, const QString& title);

    RequestDraft& draft() const { return draft_; }
    /// Calls `show` now, and after each change.
    void follow(const std::function<void(const TrainingRequest&)>& show);
    /// With no label, it takes the whole row.
    void addRow(const QString& label, QWidget* editor);
    void showOnlyIf(QWidget* editor, Condition isShown);

    QComboBox* addChoice(const Naming& naming, const QStringList& choices, const Binding<int>& binding);
    QSpinBox* addNumber(const Naming& naming, int least, int most, const Binding<int>& binding);
    QCheckBox* addSwitch(const Naming& naming, const Binding<bool>& binding);
    /// Shows a path, or `placeholder` for an empty one, beside a button that calls `choose`.
    QWidget* addPath(const Naming& naming, const QString& placeholder,
                     std::filesystem::path TrainingRequest::* path, const std::function<void()>& choose);

private:
    RequestDraft& draft_;
    QFormLayout* form_;
};

} // namespace oodscope
