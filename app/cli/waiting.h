#pragma once

#include "core/job_control.h"
#include "pipeline/session.h"

#include <functional>

namespace oodscope {

/// Waits for the session, and throws what it refused.
SnapshotPtr settled(Session& session);

/// Opens the model and waits for it, with the progress of a download on standard error.
SnapshotPtr opened(Session& session, ModelRequest model);

/// For work outside a session: a line on standard error every few seconds.
JobControl printingProgress(std::string subject);

/// Resumes the session and waits for it, with progress on standard error. `check` sees a snapshot now and
/// then, and the last one; what it throws ends the run.
SnapshotPtr finish(Session& session, const std::function<void(const Snapshot&)>& check);

} // namespace oodscope
