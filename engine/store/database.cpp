#include "store/database.h"

#include "formats/file_fault.h"

#include <sqlite3.h>

namespace oodscope {
namespace {

void check(int code) {
    switch (code) {
    case SQLITE_OK:
        return;
    case SQLITE_NOTADB:
        throw FileFault("is not a workspace.");
    case SQLITE_CORRUPT:
    case SQLITE_ERROR:
        throw damaged("its tables cannot be read");
    case SQLITE_CANTOPEN:
        throw FileFault("cannot be opened. Check its path and its permissions.");
    case SQLITE_BUSY:
        throw FileFault("is locked by another program. What it held is unchanged.");
    default:
        throw FileFault("cannot be written: " + std::string(sqlite3_errstr(code)) +
                        ". What it held is unchanged.");
    }
}

} // namespace

Statement::Statement(sqlite3* database, const char* sql) : statement_(nullptr, sqlite3_finalize) {
    sqlite3_stmt* prepared = nullptr;
    check(sqlite3_prepare_v2(database, sql, -1, &prepared, nullptr));
    statement_.reset(prepared);
}

bool Statement::next() {
    const int code = sqlite3_step(statement_.get());
    check(code == SQLITE_ROW || code == SQLITE_DONE ? SQLITE_OK : code);
    return code == SQLITE_ROW;
}

std::string Statement::bytes(int column) const {
    const auto* first = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
    return {first, first + sqlite3_column_bytes(statement_.get(), column)};
}

double Statement::number(int column) const {
    return sqlite3_column_double(statement_.get(), column);
}

void Statement::restart() {
    sqlite3_reset(statement_.get());
}

void Statement::bind(int place, std::string_view bytes) {
    check(sqlite3_bind_blob64(statement_.get(), place, bytes.empty() ? "" : bytes.data(), bytes.size(),
                              SQLITE_TRANSIENT));
}

void Statement::bind(int place, double number) {
    check(sqlite3_bind_double(statement_.get(), place, number));
}

Database::Database(const std::filesystem::path& file, bool mayCreate) : database_(nullptr, sqlite3_close) {
    constexpr int patienceMs = 10'000;
    sqlite3* opened = nullptr;
    // An absolute path is never taken for a URI or for ":memory:".
    const int code = sqlite3_open_v2(std::filesystem::absolute(file).c_str(), &opened,
                                     SQLITE_OPEN_READWRITE | (mayCreate ? SQLITE_OPEN_CREATE : 0), nullptr);
    database_.reset(opened);
    check(code);
    sqlite3_busy_timeout(opened, patienceMs);
    // Workspaces are passed around, so a file brings no SQL of its own to run.
    for (const int feature :
         {SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_TRUSTED_SCHEMA}) {
        sqlite3_db_config(opened, feature, 0, nullptr);
    }
}

void Database::execute(const std::string& sql) const {
    check(sqlite3_exec(database_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

std::int64_t Database::integerOf(const char* sql) const {
    Statement query = prepare(sql);
    query.run();
    return static_cast<std::int64_t>(query.number(0));
}

void Database::within(const char* beginning, const std::function<void()>& work) const {
    execute(beginning);
    try {
        work();
        execute("COMMIT");
    } catch (...) {
        sqlite3_exec(database_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
        throw;
    }
}

} // namespace oodscope
