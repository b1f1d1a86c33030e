#include "ui/training/network_card.h"

#include "core/architectures.h"
#include "core/setup.h"
#include "pipeline/training.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/opening/file_dialogs.h"
#include "ui/state/shared_state.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFile>
#include <QSpinBox>
#include <QStandardItemModel>
#include <QStandardPaths>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

constexpr int openModelChoice = static_cast<int>(architectures.size());
constexpr int fileChoice = openModelChoice + 1;

bool canHaveBaseline(const TrainingRequest& request) {
    return request.origin() == Origin::Scratch && request.recipe.head != HeadKind::Linear &&
           request.recipe.head != HeadKind::CalDetr;
}

/// The usual settings of another head or start, with those that are about the data left as they were.
void adoptUsualRecipe(TrainingRequest& request, HeadKind head, Origin before) {
    const Recipe old = std::exchange(request.recipe, usualRecipe(head, request.origin()));
    if (head == HeadKind::CalDetr) {
        request.unknown.clear();
        request.preprocessing.size.reset();
    } else {
        request.labels.clear();
    }
    request.recipe.epochs = before == request.origin() ? old.epochs : request.recipe.epochs;
    request.recipe.seed = old.seed;
    request.recipe.batchSize = old.batchSize;
    request.recipe.shift = old.shift;
    request.recipe.mirrors = old.mirrors;
}

void startFrom(TrainingRequest& request, std::string_view architecture, const fs::path& model,
               const PreprocessingChoices& preprocessing) {
    const Origin before = request.origin();
    request.architecture = architecture;
    request.from = model;
    request.classesFile.clear();
    if (before == Origin::Model || request.origin() == Origin::Model) {
        request.preprocessing = preprocessing;
    }
    if (before != request.origin()) {
        adoptUsualRecipe(request, request.recipe.head, before);
    }
}

void startFromOpen(TrainingRequest& request, const Snapshot& snapshot) {
    const ModelInfo& open = *snapshot.model;
    // A guess stays one, so that the forecast says so.
    const bool isGuess = open.preprocessingOrigin == PreprocessingOrigin::Guessed;
    startFrom(request, {}, open.path,
              isGuess ? PreprocessingChoices() : PreprocessingChoices::allOf(open.preprocessing));
    request.classesFile = snapshot.setup->run.value_or(RunSetup()).classesFile;
}

} // namespace

NetworkCard::NetworkCard(RequestDraft& shared, const SharedState& state)
    : RequestEditor(shared, "networkCard", "Model") {
    shared.completeWith([this](TrainingRequest& request) { nameFiles(request); });
    addHead(state);
    addNetwork(state);
    addOutput();
}

void NetworkCard::addHead(const SharedState& state) {
    QStringList heads;
    for (std::size_t head = 0; head < headNames.size(); ++head) {
        const QString title = shown(titleOf(static_cast<HeadKind>(head)));
        heads << title.front().toUpper() + title.mid(1);
    }
    addChoice({"trainingHead", "Head", "The last layer, and the loss that it is trained with."}, heads,
              {[](const TrainingRequest& request) { return static_cast<int>(request.recipe.head); },
               [&state](TrainingRequest& request, int head) {
                   adoptUsualRecipe(request, static_cast<HeadKind>(head), request.origin());
                   // Cal-DETR cannot start from scratch.
                   if (const Snapshot& open = *state.snapshot(); request.recipe.head == HeadKind::CalDetr &&
                                                                 request.origin() == Origin::Scratch &&
                                                                 open.model && open.boxes) {
                       startFromOpen(request, open);
                   }
               }});
    QLabel* summary = makeParagraph(Look::Caption);
    addRow({}, summary);
    follow([summary](const TrainingRequest& request) {
        summary->setText(shown(summaryOf(request.recipe.head)));
    });
}

void NetworkCard::addNetwork(const SharedState& state) {
    const auto chooseFile = [this] {
        askForFile(this, "Choose the model to start from",
                   "Models (*.safetensors *.pt *.pth *.th *.bin *.ckpt *.tar)", [this](const fs::path& file) {
                       draft().edit([&](TrainingRequest& request) { startFrom(request, {}, file, {}); });
                   });
    };
    const auto read = [&state](const TrainingRequest& request) {
        if (request.origin() == Origin::Scratch) {
            return static_cast<int>(
                std::ranges::find(architectures, request.architecture, &Architecture::name) -
                architectures.begin());
        }
        const std::optional<ModelInfo>& open = state.snapshot()->model;
        return open && open->path == request.from ? openModelChoice : fileChoice;
    };
    const auto write = [&state, chooseFile](TrainingRequest& request, int choice) {
        const std::optional<ModelInfo>& open = state.snapshot()->model;
        if (choice < openModelChoice) {
            startFrom(request, architectures.at(choice).name, {}, {});
        } else if (choice == fileChoice) {
            chooseFile();
        } else if (open) {
            startFromOpen(request, *state.snapshot());
        }
    };
    QStringList networks;
    for (const Architecture& architecture : architectures) {
        networks << shown(architecture.title);
    }
    QComboBox* box = addChoice(
        {"trainingNetwork", "Network", "A network to train from scratch, or a model to start from."},
        networks << "Start from the open model" << "Start from a model file…", {read, write});
    const auto followOpenModel = [this, box, read, &state] {
        static_cast<QStandardItemModel*>(box->model())
            ->item(openModelChoice)
            ->setEnabled(state.snapshot()->model.has_value());
        box->setCurrentIndex(read(draft().request()));
    };
    connect(&state, &SharedState::resultsChanged, this, followOpenModel);
    followOpenModel();
    showOnlyIf(addPath({"startModel", "Model", "A checkpoint or safetensors file."}, {},
                       &TrainingRequest::from, chooseFile),
               [](const TrainingRequest& request) { return request.origin() == Origin::Model; });

    QSpinBox* size =
        addNumber({"trainingSize", "Image size",
                   "The side in pixels that images are resized to. The time grows with its square."},
                  0, Preprocessing::largestSide,
                  {[](const TrainingRequest& request) {
                       return request.preprocessing.size.value_or(PixelSize()).height;
                   },
                   [](TrainingRequest& request, int side) {
                       request.preprocessing.size =
                           side > 0 ? std::optional(PixelSize{side, side}) : std::nullopt;
                   }});
    size->setSpecialValueText("The network’s usual");
    size->setSuffix(" px");
    showOnlyIf(size, [](const TrainingRequest& request) { return request.recipe.head != HeadKind::CalDetr; });
}

void NetworkCard::addOutput() {
    addNumber({"trainingEpochs", "Epochs", "Passes over the training images."}, 1, 100'000,
              {[](const TrainingRequest& request) { return request.recipe.epochs; },
               [](TrainingRequest& request, int epochs) { request.recipe.epochs = epochs; }});
    addPath({"trainingOut", "Save as", "The safetensors file to write."}, "Not named yet",
            &TrainingRequest::out, [this] {
                const fs::path& out = draft().request().out;
                askWhereToSave(this, "Save the model as",
                               out.empty() ? "model.safetensors" : shown(out.native()),
                               [this](const fs::path& file) {
                                   isNameChosen_ = true;
                                   draft().edit([&](TrainingRequest& request) {
                                       request.out = file;
                                       request.baseline.clear();
                                   });
                               });
            });
    showOnlyIf(
        addSwitch(
            {"trainsBaseline", "Also train a linear baseline",
             "The same network and schedule with an ordinary head, to compare with. It doubles the time."},
            {[this](const TrainingRequest& request) {
                 return request.out.empty() ? wantsBaseline_ : !request.baseline.empty();
             },
             [this](TrainingRequest& /*request*/, bool wanted) { wantsBaseline_ = wanted; }}),
        canHaveBaseline);
}

void NetworkCard::keepNames(const TrainingRequest& request) {
    isNameChosen_ = true;
    resumedData_ = request.data;
    wantsBaseline_ = canHaveBaseline(request) ? !request.baseline.empty() : wantsBaseline_;
}

void NetworkCard::nameFiles(TrainingRequest& request) {
    if (!resumedData_.empty() && request.data != resumedData_) {
        resumedData_.clear();
        isNameChosen_ = false;
    }
    if (!isNameChosen_ && !request.data.empty()) {
        const fs::path folder =
            QFile::encodeName(QStandardPaths::writableLocation(QStandardPaths::HomeLocation)).toStdString();
        const std::string head(headNames.at(static_cast<std::size_t>(request.recipe.head)));
        const fs::path out =
            unusedPath(folder / (request.data.filename().string() + "-" + head + ".safetensors"));
        if (std::exchange(request.out, out) != out) {
            request.baseline.clear();
        }
    }
    if (!wantsBaseline_ || !canHaveBaseline(request) || request.out.empty()) {
        request.baseline.clear();
    } else if (request.baseline.empty()) {
        request.baseline = unusedPath(
            fs::path(request.out).replace_filename(request.out.stem().string() + "-baseline.safetensors"));
    }
}

} // namespace oodscope
