#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>

struct sqlite3;
struct sqlite3_stmt;

// SQLite, with its failures as FileFault.
namespace oodscope {

class Statement {
public:
    Statement(sqlite3* database, const char* sql);

    /// Starts it afresh with these values, and takes its first step. Texts go in as bytes, since a path need
    /// not be UTF-8.
    template <typename... Values>
    bool run(const Values&... values) {
        restart();
        [[maybe_unused]] int place = 0;
        (bind(++place, values), ...);
        return next();
    }
    /// Whether there is another row.
    bool next();

    std::string bytes(int column) const;
    double number(int column) const;

private:
    void restart();
    void bind(int place, std::string_view bytes);
    void bind(int place, double number);

    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

class Database {
public:
    Database(const std::filesystem::path& file, bool mayCreate);

    Statement prepare(const char* sql) const { return {database_.get(), sql}; }
    void execute(const std::string& sql) const;
    /// The one value that a query gives.
    std::int64_t integerOf(const char* sql) const;

    /// All of `work` or none of it reaches the file, and no other process writes meanwhile.
    void write(const std::function<void()>& work) const { within("BEGIN IMMEDIATE", work); }
    void read(const std::function<void()>& work) const { within("BEGIN", work); }

private:
    void within(const char* beginning, const std::function<void()>& work) const;

    std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
};

} // namespace oodscope
