// A fuzz target is a folder of files and what the product does with it. An input replaces one of those files: its first
// byte says which, and the rest is the content. So a parser is reached as users reach it, with all that follows it.
#pragma once

#include "analysis/core/report/report.h"
#include "analysis/trace/analysis.h"
#include "tests/support/scratch.h"

namespace assay::fuzz {

namespace fs = std::filesystem;

struct Seed {
    fs::path file; ///< in the folder
    std::string content;
};

class Folder : public test::Scratch {
public:
    /// Copies a file or folder of the source tree, and returns its new path.
    fs::path copy(std::string_view source, std::string_view name);

    void seed(const fs::path& file, std::string content) { m_seeds.push_back({file, std::move(content)}); }
    /// The small files below `folder` whose path matches `pattern`, each for itself.
    void seedAll(const fs::path& folder, const char* pattern);
    /// The same from a folder of the corpus, if that is there, all for `file`.
    void seedFromCorpus(const fs::path& file, std::string_view folder, const char* pattern);

    [[nodiscard]] const std::vector<Seed>& seeds() const { return m_seeds; }

private:
    std::vector<Seed> m_seeds;
};

/// Takes the file that was replaced.
using Use = std::function<void(const fs::path& file)>;

struct Target {
    std::string_view name;
    /// Fills the folder and lists the seeds.
    Use (*prepare)(Folder& folder);
};

[[nodiscard]] std::vector<Target> traceTargets();
[[nodiscard]] std::vector<Target> documentTargets();

/// Cells are worked out when they are asked for, so this asks.
void readCells(const Table& table);
/// As `check` and `export` do.
void checkAndReport(const fs::path& path);

/// A part of the example's first backward pass, which has findings of several kinds.
[[nodiscard]] std::string shortTrace();

} // namespace assay::fuzz
