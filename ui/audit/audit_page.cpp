#include "ui/audit/audit_page.h"

#include "core/review_text.h"
#include "ui/audit/audit_card.h"
#include "ui/audit/finding_tile.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/exporting.h"
#include "ui/state/audit_state.h"
#include "ui/state/workspace_state.h"

#include <QGridLayout>
#include <QMainWindow>
#include <QMenu>

#include <unordered_set>

namespace oodscope {
namespace {

constexpr int tilesAcross = 4;
/// In the order of Decision.
constexpr std::array decisionTitles{"kept", "dropped", "relabelled"};

std::shared_ptr<const PickedImages> pickMarked(const Review& review, Decision decision) {
    PickedImages picked{.title = std::string("Marked as ") +
                                 decisionTitles.at(static_cast<std::size_t>(decision))};
    for (const SetView& set : review.snapshot->sets) {
        for (std::uint32_t index = 0; index < set.images->size(); ++index) {
            if (const Mark* mark = review.markOf(set, index); mark != nullptr && mark->decision == decision) {
                picked.images.push_back({set.id, index});
            }
        }
    }
    std::ranges::sort(picked.images);
    return std::make_shared<const PickedImages>(std::move(picked));
}

std::shared_ptr<const PickedImages> pickDoubtful(const Review& review, std::optional<SetId> scope) {
    constexpr std::size_t most = 200;
    return std::make_shared<const PickedImages>(
        PickedImages::inOrder("The most doubtful labels", review.mostDoubtful(most, scope)));
}

/// The overview: a count for each finding, what it means, and what can be done about it.
class AuditPage : public AuditCard {
public:
    explicit AuditPage(SharedState& state)
        : AuditCard(state, "audit", "Findings", AuditDepth::Checks), remarks_(makeParagraph()),
          keys_(makeParagraph(Look::Caption)), act_(makeButton(Look::Plain, {}, {})),
          doubtful_(
              makeButton(Look::Link, "Most doubtful",
                         "Show the labels that are most in doubt, whether they count as errors or not.")),
          head_(makeButton(Look::Quiet, "Fit a head",
                           "Judge by linear heads that are cross-validated on these labels, in place of the "
                           "model’s own.")),
          picking_([&state](const std::shared_ptr<const PickedImages>& picked) {
              ImageFilter filter = state.filterWithoutPick();
              filter.picked = picked;
              state.setFilter(filter);
          }) {
        addControls();
        remarks_->setObjectName("auditRemarks");
        remarks_->setAlignment(Qt::AlignTop);
        act_->setObjectName("actOnFinding");
        doubtful_->setObjectName("mostDoubtful");
        connect(doubtful_, &QToolButton::clicked, this, [this, &state] {
            if (const auto review = state.audit().review()) {
                picking_.supersede(
                    [review, scope = state.filter().set] { return pickDoubtful(*review, scope); });
            }
        });
        connect(act_, &QToolButton::clicked, this, &AuditPage::act);

        QHBoxLayout* below = makeRow({remarks_}, 12);
        below->setStretch(0, 1);
        below->addWidget(doubtful_, 0, Qt::AlignTop);
        below->addWidget(act_, 0, Qt::AlignTop);
        QVBoxLayout* layout = makeColumn({keys_, nullptr});
        layout->insertLayout(0, makeTiles());
        layout->insertLayout(1, below);
        QWidget* content = makeScrolling(layout);
        content->setFocusPolicy(Qt::NoFocus);
        setContent(content);
    }

private:
    void addControls() {
        titleRow()->addStretch();
        for (std::size_t index = 0; index < marked_.size(); ++index) {
            marked_[index] = makeButton(Look::Link, {}, "Show the images with this mark.");
            marked_[index]->setObjectName(decisionTitles[index]);
            marked_[index]->hide();
            titleRow()->addWidget(marked_[index]);
            connect(marked_[index], &QToolButton::clicked, this, [this, index] {
                if (const auto review = state().audit().review()) {
                    picking_.supersede(
                        [review, index] { return pickMarked(*review, static_cast<Decision>(index)); });
                }
            });
        }
        head_->setObjectName("headButton");
        head_->setCheckable(true);
        connect(head_, &QToolButton::clicked, this,
                [this](bool fitted) { state().session().chooseHead(fitted); });
        connect(&state(), &SharedState::progressChanged, this, [this] {
            head_->setChecked(wantsHead(*state().snapshot()));
            head_->setText(head_->isChecked() ? "Fitted head" : "Fit a head");
        });
        QToolButton* handOn =
            makeButton(Look::Quiet, "Export…", "Write the report, the list of kept files or a cleaned copy.");
        auto* menu = new QMenu(handOn);
        for (const Export what :
             {Export::Report, Export::Kept, Export::CleanCopy, Export::Csv, Export::Json}) {
            menu->addAction(titleOf(what), this, [this, what] {
                askAndExport(static_cast<QMainWindow*>(window()), &state(), what);
            });
        }
        connect(handOn, &QToolButton::clicked, this,
                [=] { menu->popup(handOn->mapToGlobal(handOn->rect().bottomLeft())); });
        titleRow()->addWidget(head_);
        titleRow()->addWidget(handOn);
    }

    QLayout* makeTiles() {
        auto* grid = new QGridLayout;
        grid->setSpacing(4);
        for (const FindingInfo& kind : allFindings) {
            auto* tile = tiles_.emplace_back(
                new FindingTile("finding:" + shown(kind.key), shown(kind.title), shown(kind.summary)));
            connect(tile, &FindingTile::clicked, this, [this, tile, finding = kind.finding] {
                state().audit().show(tile->isChecked() ? std::nullopt : std::optional(finding));
            });
        }
        tiles_.push_back(new FindingTile("finding:unreadable", "Unreadable",
                                         "These files could not be scored, and are in no figure."));
        connect(tiles_.back(), &FindingTile::clicked, &state(), &SharedState::problemsWanted);
        for (int place = 0; FindingTile* tile : tiles_) {
            grid->addWidget(tile, place / tilesAcross, place % tilesAcross);
            ++place;
        }
        return grid;
    }

    QString showReview(const Review& review) override {
        const std::optional<SetId> scope = state().filter().set;
        const std::optional<Finding> current = state().audit().shown();
        for (auto tile = tiles_.begin(); const FindingInfo& kind : allFindings) {
            const bool isChecked = wasChecked(review, kind.finding, scope);
            (*tile)->display(isChecked ? std::optional(review.count(kind.finding, scope)) : std::nullopt,
                             shown(asideOn(review, kind.finding, scope)));
            (*tile++)->setChecked(current == kind.finding);
        }
        std::size_t failed = 0;
        decltype(SetReview::marked) marked{};
        for (const SetView* set : review.setsIn(scope)) {
            failed += set->counts.failed;
            std::ranges::transform(marked, review.sets.at(set->id).marked, marked.begin(), std::plus());
        }
        tiles_.back()->display(failed, {});
        for (std::size_t index = 0; index < marked.size(); ++index) {
            marked_[index]->setText(countText(marked[index]) + ' ' + decisionTitles[index]);
            marked_[index]->setVisible(marked[index] > 0);
        }
        showRemarks(review, current, scope);
        return {};
    }

    void showRemarks(const Review& review, std::optional<Finding> current, std::optional<SetId> scope) {
        const Finding leading =
            wasChecked(review, Finding::Foreign, scope) ? Finding::Foreign : Finding::LabelError;
        std::vector<std::string> remarks = remarksOn(review, current.value_or(leading), scope);
        for (std::string& remark : remarks) {
            remark.insert(0, current ? "" : std::string(infoOf(leading).title) + ". ");
        }
        const bool hasImages = current && review.count(*current, scope) > 0;
        if (current && remarks.empty()) {
            remarks.emplace_back(hasImages ? infoOf(*current).summary : "There are none.");
        }
        remarks.push_back(current ? "" : remarkOnStrayMarks(review));
        keys_->setText(hasImages ? "K keeps the selected images, D drops them, R relabels them, and S takes "
                                   "the suggested label. Ctrl+G goes to the grid."
                       : current ? ""
                                 : "Choose a count to see its images.");
        remarks_->setText(shownLines(remarks).trimmed());
        const bool isOfCopies = current == Finding::Duplicate || current == Finding::Leak;
        act_->setText(current == Finding::LabelError ? "Relabel all"
                      : isOfCopies                   ? "Drop the extra copies"
                                                     : "Drop all");
        introduce(act_, act_->objectName(), act_->text(),
                  "Mark the listed images that have no mark yet. It can be undone, and no file is touched.");
        act_->setVisible(hasImages);
        doubtful_->setVisible(current.value_or(leading) == Finding::LabelError &&
                              wasChecked(review, Finding::LabelError, scope));
    }

    void act() {
        const auto review = state().audit().review();
        if (const auto finding = state().audit().shown(); review && finding) {
            state().workspace().mark([review, finding = *finding, filter = state().filter()] {
                MarkEdits edits = finding == Finding::LabelError ? relabelsFor(*review, filter.set)
                                                                 : dropsFor(*review, finding, filter.set);
                std::unordered_set<std::string> listed;
                for (const auto [set, index] :
                     selectImages(*review->snapshot, filter, {}, review->threshold)) {
                    listed.insert(homeOf(*review->snapshot->find(set)->images, index));
                }
                std::erase_if(edits, [&](const auto& edit) { return !listed.contains(edit.first); });
                return edits;
            });
        }
    }

    std::vector<FindingTile*> tiles_; ///< One for each finding, then the unreadable files.
    std::array<QToolButton*, decisionNames.size()> marked_{};
    QLabel* remarks_;
    QLabel* keys_;
    QToolButton* act_;
    QToolButton* doubtful_;
    QToolButton* head_;
    LatestJob<std::shared_ptr<const PickedImages>> picking_;
};

} // namespace

QWidget* makeAuditPage(SharedState& state) {
    return new AuditPage(state);
}

} // namespace oodscope
