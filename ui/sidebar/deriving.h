#pragma once

#include "ui/state/shared_state.h"

class QMenu;
class QWidget;

// Making the missing sets from those that are there. The dialogs return at once.
namespace oodscope {

struct Offer {
    const char* title = "";
    const char* explanation = "";
};

inline constexpr Offer splitOffer{
    "Split into fit and ID…",
    "A seeded share of each sub-folder is fitted on, and the rest sets the threshold."};
inline constexpr Offer holdOutOffer{
    "Hold out as outliers…",
    "Mark sub-folders, or the images that you have filtered or selected, as outliers."};
inline constexpr Offer standInOffer{
    "Add stand-in outliers",
    "Generated noise or shuffled patches. They can be far easier than real outliers."};

bool canDeriveFrom(const SetView& set);

void askToSplit(QWidget* parent, SharedState& state, SetId set);
void askToHoldOut(QWidget* parent, SharedState& state, SetId set);
QMenu* makeStandInMenu(QWidget* parent, SharedState& state);
/// All three, for one set.
QMenu* makeDerivingMenu(QWidget* parent, SharedState& state, SetId set);

} // namespace oodscope
