#include "analysis/core/documents/draft_file.h"

#include "analysis/core/documents/json_file.h"
#include "analysis/core/io/files.h"

#include <QDateTime>
#include <QFile>
#include <QLockFile>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <ranges>
#include <unistd.h>

namespace assay {

namespace fs = std::filesystem;

namespace {

constexpr int kFormat = 1;

fs::path draftsFolder()
{
    return dataFolder() / "drafts";
}

} // namespace

DraftFile::DraftFile(const fs::path& document)
    : m_document(normalPath(document))
{
}

DraftFile::~DraftFile() = default;

Result<std::optional<Draft>> DraftFile::recover()
{
    const std::string name = sideFileName(m_document);
    const std::vector<fs::path> files = filesIn(draftsFolder(), ".json");
    for (const fs::path& file : std::views::reverse(files)) {
        if (file.filename().string().starts_with(name) && claim(file)) {
            const auto read = [](const Field& root) {
                return std::optional(Draft{root["base"].string(), root["text"].string()});
            };
            return readStoredFile(file, kFormat, read).or_else([this](const Diagnostic&) { m_lock.reset(); });
        }
    }
    return std::nullopt;
}

Result<> DraftFile::keep(const Draft& draft)
{
    if (Result<> made = makeFolder(draftsFolder()); !made) {
        return made;
    }
    if (!m_lock && !claim(draftsFolder() / fmt::format("{}.{}.{}.json", sideFileName(m_document),
                                                       QDateTime::currentMSecsSinceEpoch(), getpid()))) {
        return failure("io", draftsFolder(), "Cannot write in this folder.");
    }
    const nlohmann::ordered_json json{
        {"format", kFormat}, {"document", m_document.string()}, {"text", draft.text}, {"base", draft.base}};
    return saveFile(m_file, json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

void DraftFile::discard()
{
    if (std::error_code neverSaved; m_lock) {
        fs::remove(m_file, neverSaved);
        m_lock.reset();
    }
}

bool DraftFile::claim(const fs::path& file)
{
    auto lock = std::make_unique<QLockFile>(QFile::decodeName(file.c_str()) + ".lock");
    lock->setStaleLockTime(0); // only the end of its process makes it stale
    if (!lock->tryLock()) {
        return false;
    }
    m_file = file;
    m_lock = std::move(lock);
    return true;
}

} // namespace assay
