#include "ui/common/set_chooser.h"

#include "ui/common/widgets.h"
#include "ui/common/wording.h"

namespace oodscope {

SetChooser::SetChooser(const SharedState& state, std::function<void(SetId)> chosen) : state_(state) {
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(12);
    setIconSize({12, 12});
    connect(this, &QComboBox::activated, this,
            [this, chosen = std::move(chosen)](int index) { chosen(SetId{itemData(index).toUInt()}); });
}

void SetChooser::offer(const std::vector<const SetView*>& sets, const SetView* current) {
    int index = 0;
    for (const SetView* set : sets) {
        if (index == count()) {
            addItem({});
        }
        setItemText(index, shown(set->name));
        setItemData(index, static_cast<uint>(set->id));
        setItemIcon(index, swatch(state_.colourOf(set->id), devicePixelRatio()));
        if (set == current) {
            setCurrentIndex(index);
        }
        ++index;
    }
    while (count() > index) {
        removeItem(index);
    }
}

} // namespace oodscope
