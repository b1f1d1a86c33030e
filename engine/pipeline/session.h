#pragma once

#include "core/device_choice.h"
#include "core/snapshot.h"

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>

namespace oodscope {

struct ModelRequest {
    std::filesystem::path path;
    PreprocessingChoices preprocessing; ///< Wins over the model's own settings.
    std::filesystem::path classesFile;  ///< Optional; wins over the model's own names.
    DeviceChoice device;
    bool useCache = true;
};

enum class DemoModel : std::uint8_t { DeConf, Plain };

/// One model and its sets, scored on worker threads. The window and the command line both drive this.
/// Every call returns at once and may come from any thread. Requests take effect in order, and one that
/// cannot be met adds to Snapshot::refusals and changes nothing else.
class Session {
public:
    /// `onChange` is called on a worker thread after each new snapshot, about ten times a second at most
    /// while scoring. It is not called once the destructor has returned.
    explicit Session(std::function<void()> onChange = {});
    ~Session();
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    /// Replaces the model and keeps the sets. Supersedes a model that is still loading.
    void openModel(ModelRequest request);
    /// Opens the present model again with its request edited: other preprocessing, class names or device.
    void reviseModel(std::function<void(ModelRequest&)> edit);
    /// Opens one of the demo's models. Unless the demo's sets are already there, they replace all others.
    /// They leave again when any other model is opened, or any other set gets the id role.
    void openDemo(std::span<const std::byte> archive, DemoModel model);

    void addSet(std::filesystem::path folder, Role role);
    void setRole(SetId set, Role role);
    void removeSet(SetId set);
    /// Drops the model and all sets.
    void clear();

    /// Neither of these runs the model again.
    void chooseScore(std::string id);
    void chooseBins(int bins);

    /// Holds scoring until resume().
    void pause();
    /// Stops loading, scanning and scoring, and keeps what is done. resume(), a new model or a new set goes
    /// on.
    void cancel();
    void resume();

    /// Never null.
    SnapshotPtr snapshot() const;
    /// Blocks until every earlier request is handled and nothing is being scored. Not for an interface
    /// thread.
    SnapshotPtr wait();

private:
    class Worker;
    std::unique_ptr<Worker> worker_;
};

} // namespace oodscope
